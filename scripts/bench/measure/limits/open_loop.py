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
REFUSALS = (429, 503)
# Replies are read between bursts, even when the generator is behind its timetable.
BURST = 64
# Told the index of each request that was sent, and its status, or None if the connection broke.
Answered = Callable[[int, int | None], None]


def open_loop(
    connect: Connect,
    request: Callable[[int], bytes],
    count: int,
    rate: float,
    connections: int,
    answered: Answered = lambda index, status: None,
) -> Json:
    """Times each request from when it was due. One that is due while all connections are busy is counted as unsent."""
    loop = _Loop(connect, answered)
    began = clock()
    index = 0
    try:
        while index < count and clock() < began + count / rate + DRAIN_SECONDS:
            for _ in range(min(BURST, count - index)):
                if (due := began + index / rate) > clock():
                    break
                if len(loop.due) < connections:
                    loop.send(index, request(index), due)
                else:
                    loop.outcomes["unsent"] += 1
                index += 1
            loop.receive(began + index / rate - clock() if index < count else 0)
        sending = clock() - began
        while loop.due and clock() < began + sending + DRAIN_SECONDS:
            loop.receive(1)
    finally:
        loop.close()
    outcomes = loop.outcomes + Counter({"unanswered": len(loop.due), "unsent": count - index})
    refused = sum(outcomes[str(status)] for status in REFUSALS)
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
    def __init__(self, connect: Connect, answered: Answered) -> None:
        self.due: dict[Connection, tuple[int, float]] = {}
        self.latencies: list[float] = []
        self.outcomes: Counter[str] = Counter()
        self.examples: dict[str, str] = {}
        self._connect = connect
        self._answered = answered
        self._idle: list[Connection] = []
        self._selector = selectors.DefaultSelector()

    def send(self, index: int, request: bytes, due: float) -> None:
        connection = None
        try:
            if self._idle:
                connection = self._idle.pop()
            else:
                connection = self._connect()
                self._selector.register(connection.socket, selectors.EVENT_READ, connection)
            connection.send(request)
            self.due[connection] = index, due
        except OSError as error:
            self._note("broken", repr(error))
            self._answered(index, None)
            if connection:
                self._drop(connection)

    def receive(self, seconds: float) -> None:
        if not self.due and seconds > 0:
            # The selector rounds up to a millisecond, which would be billed to the next request.
            time.sleep(seconds)
            return
        for key, _ in self._selector.select(max(0, seconds)):
            connection = key.data
            if connection not in self.due:
                # The server has closed a connection that was not in use.
                self._idle.remove(connection)
                self._drop(connection)
                continue
            index, due = self.due.pop(connection)
            try:
                reply = connection.receive()
            except OSError as error:
                self._note("broken", repr(error))
                self._answered(index, None)
                self._drop(connection)
                continue
            self._answered(index, reply.status)
            if reply.status // 100 == 2:
                self.latencies.append(clock() - due)
                self.outcomes[str(reply.status)] += 1
            else:
                silent = reply.status in REFUSALS and b"\r\nretry-after:" not in reply.head
                self._note(
                    f"{reply.status}{' without Retry-After' if silent else ''}",
                    reply.body[:300].decode(errors="replace"),
                )
            if b"\r\nconnection: close" in reply.head:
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
