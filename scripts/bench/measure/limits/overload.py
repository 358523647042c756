"""Twice the load that Muster can take: it must refuse openly, lose nothing, not grow, and not blame its clusters."""

import resource
from collections import deque

from .. import work
from ..load import closed_loop
from ..peers.muster import Muster
from ..tables import figure
from ..timing import Failed, clock
from ..work import Json
from .footprint import growth, sampled
from .open_loop import open_loop
from .trial import Finding, HealthRecord, Trial, at_most

# More than the server takes requests in progress, so that it is the server that says no.
CONNECTIONS = 12_000
# Enough to fill the server's batches.
PROBING_CONNECTIONS = 512
# Workloads for each cluster. At full size there are more of them than requests in flight.
STANDING = 2


def overload(trial: Trial) -> list[Finding]:
    options, result = trial.options, trial.result
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    standing = STANDING * options.clusters
    with trial.started(f"events.keep={options.events_keep}") as muster:
        trial.register(muster, range(options.clusters))
        health = HealthRecord(muster)
        closed_loop(muster.http, [muster.submit(index, 1) for index in range(standing)], options.timeout)
        # Each round replaces every workload. The first is for the compiler.
        for name, first in (("warm_up", 0), ("capacity", standing)):
            muster.await_summary(_at_rest, clock() + options.timeout, "the workloads to run")
            pairs = ((muster.submit(standing + old, 1), muster.delete(old)) for old in range(first, first + standing))
            requests = [request for pair in pairs for request in pair]
            _, result[name] = closed_loop(muster.http, requests, options.timeout, PROBING_CONNECTIONS)
        muster.await_summary(_at_rest, clock() + options.timeout, "the workloads to run")

        rate = 2 * result["capacity"]["per_second"]
        turnover = _Turnover(muster, range(2 * standing, 3 * standing))
        count, connections = int(rate * options.seconds), min(CONNECTIONS, most_files - 64)
        with sampled(muster.processes, trial.data, options.seconds) as result["samples"]:
            run = open_loop(muster.http, turnover.request, count, rate, connections, turnover.answered)
        result["overload"], began = run, clock()
        muster.await_summary(_at_rest, began + options.timeout, "the backlog to clear")
        result.update(recovery_seconds=clock() - began, left_ready=health.disturbed())
        turnover.check()
    refusals = "met" if run["refused"] else "missed"
    return [
        Finding("Overload: creations and deletions that it can take", figure(rate / 2, "/s")),
        Finding(f"... sent, of {figure(rate, '/s')} that were due", figure(run["sent_per_second"], "/s")),
        Finding("... accepted (2xx)", f"{run['accepted']:,}, p99 {figure(run.get('p99_ms', 0), ' ms')}"),
        Finding("... refused (429 or 503, with Retry-After)", figure(run["refused"]), f"some: {refusals}"),
        at_most(f"... not sent, because {connections:,} were waiting for an answer", run["unsent"], 0),
        at_most("... any other answer, or none", run["other"], 0),
        *growth(result["samples"]),
        at_most("... clusters that left Ready", result["left_ready"], 0),
        Finding("... until all that was accepted is done", figure(result["recovery_seconds"], " s")),
    ]


def _at_rest(summary: Json) -> bool:
    """Each workload has one instance."""
    workloads, instances = summary["workloads"], summary["instances"]
    counts = {sum(workloads.values()), workloads.get("Ready", 0), sum(instances.values()), instances.get("Running", 0)}
    return len(counts) == 1


class _Turnover:
    """Creates workloads and deletes the oldest, so that their number stays the same whichever requests are refused."""

    def __init__(self, muster: Muster, existing: range) -> None:
        self._muster = muster
        self._existing = deque(existing)
        self._first_new = existing.stop
        self._surplus = 0
        self._deleting: dict[int, int] = {}
        self._deleted: set[int] = set()
        # Asked to go, and not told that they would: they may be there or not.
        self._doubtful: set[int] = set()

    def request(self, index: int) -> bytes:
        if self._surplus > 0 and self._existing:
            self._surplus -= 1
            self._deleting[index] = self._existing.popleft()
            return self._muster.delete(self._deleting[index])
        self._surplus += 1
        return self._muster.submit(self._first_new + index, 1)

    def answered(self, index: int, status: int | None) -> None:
        accepted = status is not None and status // 100 == 2
        workload = self._deleting.pop(index, None)
        if workload is None:
            if accepted:
                self._existing.append(self._first_new + index)
            else:
                self._surplus -= 1
        elif accepted or (status == 404 and workload in self._doubtful):
            self._deleted.add(workload)
        elif status == 404:
            raise Failed(f"{work.workload_name(workload)} was acknowledged, and is gone")
        else:
            self._surplus += 1
            self._existing.appendleft(workload)
            if status != 429:
                self._doubtful.add(workload)

    def check(self) -> None:
        stored = {work.number(each["metadata"]["name"]) for each in self._muster.items("workloads")}
        if lost := set(self._existing) - self._doubtful - stored:
            raise Failed(f"{len(lost)} workloads that were acknowledged are gone")
        if kept := self._deleted & stored:
            raise Failed(f"{len(kept)} workloads are still there, whose deletion was acknowledged")
