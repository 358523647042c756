"""Sends requests from one thread, which reads from a connection only once its reply has begun to arrive."""

import contextlib
import selectors
from collections.abc import Callable, Sequence

from .timing import Failed, clock, percentiles
from .wire import Connection
from .work import CONNECTIONS, Json

Connect = Callable[[], Connection]


def closed_loop(
    connect: Connect, requests: Sequence[bytes], timeout: float, connections: int = CONNECTIONS
) -> tuple[float, Json]:
    """Keeps one request in flight on each connection; all must succeed. Gives the start and the statistics."""
    pending = iter(requests)
    sent: dict[Connection, float] = {}
    latencies: list[float] = []
    with contextlib.ExitStack() as stack:
        selector = stack.enter_context(selectors.DefaultSelector())
        opened = [stack.enter_context(contextlib.closing(connect())) for _ in requests[:connections]]
        began = clock()
        for connection in opened:
            selector.register(connection.socket, selectors.EVENT_READ, connection)
            sent[connection] = clock()
            connection.send(next(pending))
        while len(latencies) < len(requests):
            if clock() > began + timeout:
                raise Failed(f"timed out after {len(latencies)} of {len(requests)} requests")
            for key, _ in selector.select(1):
                connection = key.data
                connection.receive().accepted()
                now = clock()
                latencies.append(now - sent[connection])
                if request := next(pending, None):
                    sent[connection] = now
                    connection.send(request)
                else:
                    selector.unregister(connection.socket)
        seconds = clock() - began
    return began, {
        "requests": len(requests),
        "seconds": seconds,
        "per_second": len(requests) / seconds,
        **percentiles(latencies),
    }
