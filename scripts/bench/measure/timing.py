"""The clock, bounded waiting, and the one way in which a measurement fails."""

import time
from collections.abc import Iterator, Sequence

clock = time.perf_counter


class Failed(Exception):
    """A server refused a request, ran out of time or ended in the wrong state."""


def until(deadline: float, pause: float, what: str) -> Iterator[None]:
    """Yields until the caller leaves the loop; fails at the deadline."""
    while clock() < deadline:
        yield
        time.sleep(pause)
    raise Failed(f"timed out waiting for {what}")


def percentiles(seconds: Sequence[float]) -> dict[str, float]:
    """Empty when there is nothing to rank."""
    ranked = sorted(seconds)
    if not ranked:
        return {}
    return {
        "p50_ms": 1000 * ranked[len(ranked) // 2],
        "p99_ms": 1000 * ranked[len(ranked) * 99 // 100],
        "max_ms": 1000 * ranked[-1],
    }
