"""Connections to loopback that send prepared bytes. A library's client would cost more than the servers do."""

import re
import socket
import ssl
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import NamedTuple

from .timing import Failed

LOOPBACK = "127.0.0.1"
IO_TIMEOUT = 120
CONTENT_LENGTH = re.compile(rb"\r\ncontent-length: *(\d+)")


class Reply(NamedTuple):
    """`head` has the status line and headers of an HTTP reply, in lower case."""

    status: int
    body: bytes
    head: bytes = b""

    def accepted(self) -> bytes:
        if self.status // 100 != 2:
            raise Failed(f"status {self.status}: {self.body[:500].decode(errors='replace')!r}")
        return self.body


class Connection(ABC):
    def __init__(self, address: str, tls: ssl.SSLContext | None = None) -> None:
        host, _, port = address.rpartition("/")[2].partition(":")
        if host != LOOPBACK:
            raise Failed(f"{address} is not on {LOOPBACK}, and nothing else is dialled")
        self.socket = socket.create_connection((host, int(port)), IO_TIMEOUT)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_hostname=host)
        self._unread = bytearray()

    @abstractmethod
    def receive(self) -> Reply:
        """Waits for one whole reply."""

    def send(self, request: bytes) -> None:
        self.socket.sendall(request)

    def call(self, request: bytes) -> bytes:
        self.send(request)
        return self.receive().accepted()

    def close(self) -> None:
        self.socket.close()

    def read(self, count: int) -> bytes:
        while len(self._unread) < count:
            self._fill()
        data = bytes(self._unread[:count])
        del self._unread[:count]
        return data

    def read_through(self, end: bytes) -> bytes:
        while (found := self._unread.find(end)) < 0:
            self._fill()
        return self.read(found + len(end))

    def _fill(self) -> None:
        data = self.socket.recv(65536)
        if not data:
            raise ConnectionError("the server closed the connection")
        self._unread += data


class Http(Connection):
    def receive(self) -> Reply:
        status, pieces, head = self._response()
        return Reply(status, b"".join(pieces), head)

    def stream(self, request: bytes) -> Iterator[bytes]:
        """Yields the pieces of a 2xx response's body as they come."""
        self.send(request)
        status, pieces, _ = self._response()
        if status // 100 != 2:
            Reply(status, b"".join(pieces)).accepted()
        return pieces

    def _response(self) -> tuple[int, Iterator[bytes], bytes]:
        head = self.read_through(b"\r\n\r\n").lower()
        status = int(head[9:12])
        if length := CONTENT_LENGTH.search(head):
            return status, iter([self.read(int(length[1]))]), head
        return status, iter([]) if status == 204 else self._chunks(), head

    def _chunks(self) -> Iterator[bytes]:
        while size := int(self.read_through(b"\r\n"), 16):
            yield self.read(size + 2)[:-2]
        self.read_through(b"\r\n")
