"""Steady churn on a fleet of constant size: nothing may grow, and no healthy cluster may be marked down."""

import contextlib
import statistics
from collections import Counter
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from .. import work
from ..load import closed_loop
from ..peers.muster import API, CLUSTERS, WORKLOADS, Muster
from ..tables import figure
from ..timing import Failed, clock
from .open_loop import open_loop
from .trial import Finding, HealthRecord, Trial, at_most

SAMPLES = 30
REPLICAS = 5
# The first clusters take turns to fail and recover.
FLAPPING = 20


def soak(trial: Trial) -> list[Finding]:
    options, result = trial.options, trial.result
    standing = options.clusters
    per_sample = max(1, round(options.rate * options.minutes * 60 / SAMPLES))
    samples = result["samples"] = []
    with trial.started(f"events.keep={options.events_keep}") as muster:
        trial.register(muster, range(options.clusters))
        closed_loop(muster.http, [muster.submit(index, REPLICAS) for index in range(standing)], options.timeout)
        muster.await_running(standing * REPLICAS, clock() + options.timeout)
        health, churn, began = HealthRecord(muster), _churn(muster, standing, options.clusters), clock()
        first_revision = _revision(muster)
        for _ in range(SAMPLES):
            load = open_loop(muster.http, lambda _: next(churn), per_sample, options.rate, 1000)
            samples.append(
                {
                    "seconds": clock() - began,
                    **muster.processes.memory(),
                    "tables_mib": _mib(trial.data / "postgres/data/base"),
                    "log_mib": _mib(trial.data / "postgres/data/pg_wal"),
                    "summary": muster.get(f"{API}/summary"),
                    "load": load,
                }
            )
        result.update(left_ready=health.disturbed(range(FLAPPING)), events=_revision(muster) - first_revision)
    if result["events"] <= options.events_keep:
        raise Failed(f"only {result['events']} events were written, so pruning was not tried: lower --events-keep")

    def growth(what: str, key: str) -> Finding:
        third = SAMPLES // 3
        middle, last = (statistics.median(each[key] for each in samples[at : at + third]) for at in (third, 2 * third))
        text = f"... {what}: {figure(last, ' MiB')} in the last third, against {figure(middle, ' MiB')} before"
        return at_most(text, last / middle, 1.1, "x")

    outcomes = sum((Counter(sample["load"]["outcomes"]) for sample in samples), Counter[str]())
    what = f"Soak of {options.minutes} minutes at {options.rate} requests a second, on {options.clusters:,} clusters"
    return [
        Finding(what, ", ".join(f"{outcome}: {times:,}" for outcome, times in sorted(outcomes.items()))),
        at_most("... requests not accepted", SAMPLES * per_sample - sum(s["load"]["accepted"] for s in samples), 0),
        growth("summed RSS", "rss_mib"),
        growth("tables and indexes", "tables_mib"),
        at_most("... healthy clusters that left Ready", result["left_ready"], 0),
        Finding(f"... events written, of which {options.events_keep:,} are kept", figure(result["events"])),
    ]


def _churn(muster: Muster, workloads: int, clusters: int) -> Iterator[bytes]:
    """Each round replaces the oldest workload and scales another. Every tenth also changes the clusters."""
    for turn in count():
        yield muster.submit(workloads + turn, REPLICAS)
        yield muster.scale(workloads // 2 + turn, REPLICAS + (2 if turn % 2 else -2))
        yield muster.request("DELETE", f"{WORKLOADS}/{work.workload_name(turn)}")
        if turn % 10 == 0:
            step = turn // 10
            yield muster.simulate(step % FLAPPING, "ready" if step // FLAPPING % 2 else "down")
            yield muster.register(clusters + step)
            if step >= FLAPPING:
                yield muster.request("DELETE", f"{CLUSTERS}/{work.target_name(clusters + step - FLAPPING)}?force=true")


def _revision(muster: Muster) -> int:
    return int(muster.get(f"{API}/events?limit=1")["revision"])


def _mib(directory: Path) -> float:
    total = 0
    for file in directory.rglob("*"):
        with contextlib.suppress(FileNotFoundError):
            total += file.stat().st_size
    return total / (1 << 20)
