"""Sends requests on a fixed timetable, whether or not the earlier ones have been answered."""

import selectors
import time
from collections import Counter
from collections.abc import Callable

from ..load import Connect
from ..timing import clock, percentiles
from ..wire import Connection
from ..work import Json

DRAIN_SECONDS = 60
# Replies are read between bursts, even when the generator is behind its timetable.
BURST = 64


def open_loop(connect: Connect, request: Callable[[int], bytes], count: int, rate: float, connections: int) -> Json:
    """Times each request from when it was due. One that is due while all connections are busy is counted as unsent."""
    loop = _Loop(connect, connections)
    began = clock()
    index = 0
    try:
        while index < count and clock() < began + count / rate + DRAIN_SECONDS:
            for _ in range(min(BURST, count - index)):
                if (due := began + index / rate) > clock():
                    break
                loop.send(request(index), due)
                index += 1
            loop.receive(began + index / rate - clock() if index < count else 0)
        sending = clock() - began
        while loop.due and clock() < began + sending + DRAIN_SECONDS:
            loop.receive(1)
    finally:
        loop.close()
    outcomes = loop.outcomes + Counter({"unanswered": len(loop.due), "unsent": count - index})
    refused = outcomes["429"] + outcomes["503"]
    return {
        "requests": count,
        "sent_per_second": (count - outcomes["unsent"]) / max(sending, count / rate),
        "accepted": len(loop.latencies),
        "refused": refused,
        "unsent": outcomes["unsent"],
        "other": count - len(loop.latencies) - refused - outcomes["unsent"],
        "outcomes": dict(outcomes),
        "examples": loop.examples,
        **percentiles(loop.latencies),
    }


class _Loop:
    def __init__(self, connect: Connect, most: int) -> None:
        self.due: dict[Connection, float] = {}
        self.latencies: list[float] = []
        self.outcomes: Counter[str] = Counter()
        self.examples: dict[str, str] = {}
        self._connect = connect
        self._most = most
        self._idle: list[Connection] = []
        self._selector = selectors.DefaultSelector()

    def send(self, request: bytes, due: float) -> None:
        if not self._idle and len(self.due) >= self._most:
            self.outcomes["unsent"] += 1
            return
        connection = None
        try:
            if self._idle:
                connection = self._idle.pop()
            else:
                connection = self._connect()
                self._selector.register(connection.socket, selectors.EVENT_READ, connection)
            connection.send(request)
            self.due[connection] = due
        except OSError as error:
            self._note("broken", repr(error))
            if connection:
                self._drop(connection)

    def receive(self, seconds: float) -> None:
        if not self.due and seconds > 0:
            # The selector rounds up to a millisecond, which would be billed to the next request.
            time.sleep(seconds)
            return
        for key, _ in self._selector.select(max(0, seconds)):
            connection = key.data
            due = self.due.pop(connection, None)
            if due is None:
                # The server has closed a connection that was not in use.
                self._idle.remove(connection)
                self._drop(connection)
                continue
            try:
                reply = connection.receive()
            except OSError as error:
                self._note("broken", repr(error))
                self._drop(connection)
                continue
            if reply.status // 100 == 2:
                self.latencies.append(clock() - due)
                self.outcomes[str(reply.status)] += 1
            else:
                self._note(str(reply.status), reply.body[:300].decode(errors="replace"))
            if reply.last:
                self._drop(connection)
            else:
                self._idle.append(connection)

    def close(self) -> None:
        for connection in (*self._idle, *self.due):
            connection.close()
        self._selector.close()

    def _note(self, outcome: str, example: str) -> None:
        self.outcomes[outcome] += 1
        self.examples.setdefault(outcome, example)

    def _drop(self, connection: Connection) -> None:
        self._selector.unregister(connection.socket)
        connection.close()
