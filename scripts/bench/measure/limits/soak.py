"""Steady churn on a fleet of constant size: nothing may grow, and no healthy cluster may be marked down."""

from collections.abc import Iterator
from itertools import count

from .. import work
from ..load import closed_loop
from ..peers.muster import API, CLUSTERS, Muster
from ..tables import figure
from ..timing import Failed, clock
from .footprint import growth, sampled
from .open_loop import open_loop
from .trial import Finding, HealthRecord, Trial, at_most

REPLICAS = 5
# The first clusters take turns to fail and recover.
FLAPPING = 20


def soak(trial: Trial) -> list[Finding]:
    options, result = trial.options, trial.result
    standing = options.clusters
    seconds = 60 * options.minutes
    with trial.started(f"events.keep={options.events_keep}") as muster:
        trial.register(muster, range(options.clusters))
        closed_loop(muster.http, [muster.submit(index, REPLICAS) for index in range(standing)], options.timeout)
        muster.await_running(standing * REPLICAS, clock() + options.timeout)
        health, churn = HealthRecord(muster), _churn(muster, standing, options.clusters)
        first_revision = _revision(muster)
        with sampled(muster.processes, trial.data, seconds) as result["samples"]:
            run = open_loop(muster.http, lambda _: next(churn), options.rate * seconds, options.rate, 1000)
        result.update(load=run, summary=muster.get(f"{API}/summary"))
        result.update(left_ready=health.disturbed(range(FLAPPING)), events=_revision(muster) - first_revision)
    if result["events"] <= options.events_keep:
        raise Failed(f"only {result['events']} events were written, so pruning was not tried: lower --events-keep")
    what = f"Soak of {options.minutes} minutes at {options.rate} requests a second, on {options.clusters:,} clusters"
    return [
        Finding(what, f"p99 {figure(run.get('p99_ms', 0), ' ms')}"),
        at_most(f"... of {run['requests']:,} requests, not accepted", run["requests"] - run["accepted"], 0),
        *growth(result["samples"]),
        at_most("... healthy clusters that left Ready", result["left_ready"], 0),
        Finding(f"... events written, of which {options.events_keep:,} are kept", figure(result["events"])),
    ]


def _churn(muster: Muster, workloads: int, clusters: int) -> Iterator[bytes]:
    """Each round replaces the oldest workload and scales another. Every tenth also changes the clusters."""
    for turn in count():
        yield muster.submit(workloads + turn, REPLICAS)
        yield muster.scale(workloads // 2 + turn, REPLICAS + (2 if turn % 2 else -2))
        yield muster.delete(turn)
        if turn % 10 == 0:
            step = turn // 10
            yield muster.simulate(step % FLAPPING, "ready" if step // FLAPPING % 2 else "down")
            yield muster.register(clusters + step)
            if step >= FLAPPING:
                yield muster.request("DELETE", f"{CLUSTERS}/{work.target_name(clusters + step - FLAPPING)}?force=true")


def _revision(muster: Muster) -> int:
    return int(muster.get(f"{API}/events?limit=1")["revision"])
