"""Samples a server's memory and tables while it is under load, and judges whether they grow."""

import contextlib
import statistics
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event

from ..processes import Family
from ..tables import figure
from ..timing import Failed, clock
from ..work import Json
from .trial import Finding, at_most

SAMPLES = 30


@contextlib.contextmanager
def sampled(processes: Family, data: Path, seconds: float) -> Iterator[list[Json]]:
    """The list fills for as long as the block runs, which is expected to be that many seconds."""
    samples: list[Json] = []
    done, began = Event(), clock()

    def sample() -> None:
        while not done.wait(seconds / SAMPLES):
            sizes = {"tables_mib": _mib(data / "postgres/data/base"), "log_mib": _mib(data / "postgres/data/pg_wal")}
            samples.append({"seconds": clock() - began, **processes.memory(), **sizes})

    with ThreadPoolExecutor(1) as executor:
        sampling = executor.submit(sample)
        try:
            yield samples
        finally:
            done.set()
        sampling.result()


def growth(samples: Sequence[Json]) -> list[Finding]:
    """The last third against the middle one. The first is left for heaps, buffers and the event feed to fill."""
    third = len(samples) // 3
    if not third:
        raise Failed(f"{len(samples)} samples of the memory are too few to show growth")
    findings = []
    for what, key in (("summed RSS", "rss_mib"), ("tables and indexes", "tables_mib")):
        middle = statistics.median(each[key] for each in samples[third:-third])
        last = statistics.median(each[key] for each in samples[-third:])
        text = f"... {what}: {figure(last, ' MiB')} in the last third, against {figure(middle, ' MiB')} before"
        findings.append(at_most(text, last / middle, 1.1, "x"))
    return findings


def _mib(directory: Path) -> float:
    total = 0
    for file in directory.rglob("*"):
        with contextlib.suppress(FileNotFoundError):
            total += file.stat().st_size
    if not total:
        raise Failed(f"the database has no files in {directory}")
    return total / (1 << 20)
