"""How fast Muster answers, what it costs at rest, and how soon it is back after a restart."""

import time

from ..load import closed_loop
from ..peers.muster import API, placed_in
from ..processes import Meter
from ..tables import figure
from ..timing import Failed, clock
from .open_loop import open_loop
from .trial import Finding, HealthRecord, Trial, at_most


def latency(trial: Trial) -> list[Finding]:
    """A new workload is acknowledged only when its instance is committed, so the reply ends the placement."""
    options = trial.options
    warm, timed = options.rate * options.warm_up, options.rate * options.seconds
    with trial.started() as muster:
        trial.register(muster, range(options.clusters))
        muster.processes.settle()
        warm_up = open_loop(muster.http, lambda index: muster.submit(index, 1), warm, options.rate, 1000)
        run = open_loop(muster.http, lambda index: muster.submit(warm + index, 1), timed, options.rate, 1000)
        placed = placed_in(muster.get(f"{API}/summary"))
    trial.result.update(warm_up=warm_up, timed=run)
    if not warm_up["accepted"] + run["accepted"] == placed == warm + timed:
        raise Failed(f"{placed} of {warm + timed} instances are placed; the timed requests got {run['outcomes']}")
    what = f"Request to durable placement, {options.rate} a second on {options.clusters:,} clusters"
    return [
        at_most(f"{what}: p99", run["p99_ms"], 20, " ms"),
        Finding("... p50", figure(run["p50_ms"], " ms")),
        Finding(f"... p99 in the {options.warm_up} s of warm-up before", figure(warm_up["p99_ms"], " ms")),
    ]


def idle(trial: Trial) -> list[Finding]:
    options = trial.options
    with trial.started() as muster:
        trial.register(muster, range(options.clusters))
        health = HealthRecord(muster)
        time.sleep(options.warm_up)
        meter, began = Meter(muster.processes), clock()
        time.sleep(options.seconds)
        trial.result.update(meter.read(), seconds=clock() - began, memory=muster.processes.memory())
        if disturbed := health.disturbed():
            raise Failed(f"{disturbed} clusters left Ready")
    cores = trial.result["server_cpu_seconds"] / trial.result["seconds"]
    return [at_most(f"Idle with {options.clusters:,} clusters polled every 5 s", cores, 0.1, " cores")]


def restart(trial: Trial) -> list[Finding]:
    """Each start is timed from the launch of the process to its ready line, and a write must then succeed."""
    options, result = trial.options, trial.result
    with trial.started(stage="first") as muster:
        result["first_seconds"] = muster.about["start_seconds"]
    with trial.started(stage="empty") as muster:
        result["empty_seconds"] = muster.about["start_seconds"]
        trial.register(muster, range(options.clusters))
        trial.place(muster, range(options.instances))
    with trial.started(stage="full") as muster:
        result["full_seconds"] = muster.about["start_seconds"]
        _, write = closed_loop(muster.http, [muster.submit(options.instances, 1)], options.timeout)
        result["first_placement_seconds"] = write["seconds"]
        if (placed := placed_in(muster.get(f"{API}/summary"))) != options.instances + 1:
            raise Failed(f"{placed} instances are placed after the restart, and not {options.instances + 1}")
    return [
        Finding("Ready at the first start, which makes the database", figure(result["first_seconds"], " s")),
        at_most("Ready after a restart, empty", result["empty_seconds"], 5, " s"),
        at_most(f"Ready after a restart, with {options.instances:,} instances", result["full_seconds"], 10, " s"),
        Finding("... and the first placement then takes", figure(result["first_placement_seconds"], " s")),
    ]
