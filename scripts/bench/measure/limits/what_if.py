"""How long a what-if takes on a large fleet, and what writes notice of it."""

import contextlib
import itertools
import json
import statistics
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from threading import Event

from .. import work
from ..peers.muster import API, CLUSTERS, Muster
from ..processes import Meter
from ..tables import figure
from ..timing import Failed, clock, percentiles
from ..work import Json, to_json
from .trial import Finding, Trial, at_most

REPEATS = 5
QUIET_SECONDS = 3
WRITE_PAUSE = 0.01


def what_if(trial: Trial) -> list[Finding]:
    """A workload may not leave its region, so one loss strands a tenth of all instances and the other moves as many."""
    options, result = trial.options, trial.result
    tenth = ",".join(work.target_name(index) for index in range(options.clusters) if work.goes_down(index))
    losses = {"a region": f"region={work.region(0)}", "a tenth of each region": f"cluster={tenth}"}
    with trial.started() as muster:
        trial.register(muster, range(options.clusters))
        trial.place(muster, range(options.instances))
        muster.processes.settle()
        marks = itertools.count()
        result["quiet"] = _writing(muster, marks, lambda: time.sleep(QUIET_SECONDS))
        asked: dict[str, list[Json]] = {name: [] for name in losses}

        def ask_all() -> None:
            for _ in range(REPEATS):
                for name, loss in losses.items():
                    asked[name].append(_ask(muster, loss))

        result["meanwhile"] = _writing(muster, marks, ask_all)
        result.update(asked=asked, memory=muster.processes.memory())
    findings = []
    for name, runs in asked.items():
        totals, seconds = runs[0]["totals"], [run["seconds"] for run in runs]
        what = f"What if {name} is lost, of {options.clusters:,} clusters and {options.instances:,} instances: slowest"
        findings += [
            at_most(what, max(seconds), 3, " s"),
            Finding(f"... median of {REPEATS}", figure(statistics.median(seconds), " s")),
            Finding("... instances that move, and have no place", f"{totals['moved']:,} and {totals['missing']:,}"),
        ]
    for stage in ("quiet", "meanwhile"):
        times = " / ".join(figure(result[stage][each], " ms") for each in ("p50_ms", "p99_ms", "max_ms"))
        findings.append(Finding(f"... a write, {stage}: median / p99 / longest", times))
    return findings


def _ask(muster: Muster, loss: str) -> Json:
    request = muster.request("POST", f"{API}/what-if", to_json({"lose": [loss]}))
    with contextlib.closing(muster.http()) as connection:
        meter, began = Meter(muster.processes), clock()
        body = connection.call(request)
        seconds = clock() - began
    impact = json.loads(body)
    totals = impact["totals"]
    if not impact["complete"] or not totals["displaced"] or totals["moved"] + totals["missing"] != totals["displaced"]:
        raise Failed(f"the answer does not account for every instance: {impact['verdict']} {totals}")
    return {**meter.read(), "seconds": seconds, "totals": totals}


def _writing(muster: Muster, marks: Iterator[int], meanwhile: Callable[[], None]) -> Json:
    """Changes an annotation again and again for as long as that takes, and gives the latencies."""
    over, latencies = Event(), []

    def write() -> None:
        with contextlib.closing(muster.http()) as connection:
            while not over.wait(WRITE_PAUSE):
                patch = to_json({"metadata": {"annotations": {"mark": str(next(marks))}}})
                path = f"{CLUSTERS}/{work.target_name(0)}"
                request, began = muster.request("PATCH", path, patch, "application/merge-patch+json"), clock()
                connection.call(request)
                latencies.append(clock() - began)

    with ThreadPoolExecutor(1) as pool:
        writer = pool.submit(write)
        try:
            meanwhile()
        finally:
            over.set()
        writer.result()
    return {"writes": len(latencies), **percentiles(latencies)}
