"""A blocking client of Muster's event bus bridge, for one thread."""

import itertools
import json
import select
import socket
import struct
from collections import deque
from typing import Any

Json = dict[str, Any]

EVENTS = "muster.events"
LENGTH = struct.Struct(">I")
PATIENCE_SECONDS = 30


class Refused(Exception):
    """Muster's "no", with its problem document."""

    def __init__(self, problem: Json) -> None:
        super().__init__(f"{problem['code']}: {problem['detail']} {problem['remedy']}")
        self.code: str = problem["code"]
        self.status: int = problem["status"]


class Bridge:
    """One connection. A broken one raises OSError."""

    def __init__(self, address: str, token: str) -> None:
        host, _, port = address.rpartition(":")
        self._socket = socket.create_connection((host.strip("[]"), int(port)), PATIENCE_SECONDS)
        self._token = token
        self._numbers = itertools.count()
        self._early: deque[Json] = deque()

    def close(self) -> None:
        self._socket.close()

    def ask(self, operation: str, body: Json | None = None, **headers: str) -> Json:
        return self._request("send", f"muster.{operation}", headers, body)

    def follow(self, **headers: str) -> None:
        """Subscribes to the events that `next_event` gives."""
        self._request("register", EVENTS, headers, None)

    def next_event(self, seconds: float) -> Json | None:
        """None if no event comes in that time."""
        if self._early:
            return _body(self._early.popleft())
        readable, _, _ = select.select([self._socket], [], [], max(0, seconds))
        return _body(self._read_frame()) if readable else None

    def _request(self, kind: str, address: str, headers: dict[str, str], body: Json | None) -> Json:
        reply = f"reply.{next(self._numbers)}"
        signed = {**headers, "authorization": f"Bearer {self._token}"}
        text = json.dumps({"type": kind, "address": address, "replyAddress": reply, "headers": signed, "body": body})
        self._socket.sendall(LENGTH.pack(len(text)) + text.encode("ascii"))
        while (frame := self._read_frame()).get("address") == EVENTS:
            self._early.append(frame)
        return _body(frame)

    def _read_frame(self) -> Json:
        (length,) = LENGTH.unpack(self._read(LENGTH.size))
        frame: Json = json.loads(self._read(length))
        return frame

    def _read(self, count: int) -> bytes:
        received = bytearray()
        while len(received) < count:
            piece = self._socket.recv(count - len(received))
            if not piece:
                raise ConnectionError("the bridge closed the connection")
            received += piece
        return bytes(received)


def _body(frame: Json) -> Json:
    body: Json = frame["body"]
    if frame["type"] == "err":
        raise Refused(body)
    return body
