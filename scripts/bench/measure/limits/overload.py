"""Twice the load that Muster can take: it must refuse openly, and must not blame its clusters."""

import resource

from .. import work
from ..load import closed_loop
from ..peers.muster import API, placed_in
from ..tables import figure
from ..timing import Failed, clock
from .open_loop import open_loop
from .trial import Finding, HealthRecord, Trial, at_most

# More than the server takes requests in progress, so that it is the server that says no.
CONNECTIONS = 12_000
# Enough to fill the server's batches.
PROBING_CONNECTIONS = 512


def overload(trial: Trial) -> list[Finding]:
    options, result = trial.options, trial.result
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    probe = options.clusters
    with trial.started() as muster:
        trial.register(muster, range(options.clusters))
        health = HealthRecord(muster)
        for name, first in (("warm_up", 0), ("capacity", probe)):
            requests = [muster.submit(first + index, 1) for index in range(probe)]
            _, result[name] = closed_loop(muster.http, requests, options.timeout, PROBING_CONNECTIONS)
            muster.await_running(first + probe, clock() + options.timeout)
        rate = 2 * result["capacity"]["per_second"]
        # Never so many that the clusters could be full.
        count = min(int(rate * options.seconds), options.clusters * work.SLOTS // 2)
        result["memory_before"] = muster.processes.memory()
        run = result["overload"] = open_loop(
            muster.http,
            lambda index: muster.submit(2 * probe + index, 1),
            count,
            rate,
            min(CONNECTIONS, most_files - 64),
        )
        result["memory_after"] = muster.processes.memory()
        acknowledged = 2 * probe + run["accepted"]
        if (placed := placed_in(muster.get(f"{API}/summary"))) < acknowledged:
            raise Failed(f"{acknowledged} workloads were acknowledged, but {placed} instances are placed")
        began = clock()
        muster.await_running(acknowledged, began + options.timeout)
        result.update(recovery_seconds=clock() - began, left_ready=health.disturbed())
    before, after = (figure(result[name]["rss_mib"]) for name in ("memory_before", "memory_after"))
    return [
        Finding("Overload: new workloads that it can take", figure(rate / 2, "/s")),
        Finding(f"... sent, of {figure(rate, '/s')} that were due", figure(run["sent_per_second"], "/s")),
        Finding("... accepted (2xx)", f"{run['accepted']:,}, p99 {figure(run.get('p99_ms', 0), ' ms')}"),
        Finding("... refused (429, 503)", figure(run["refused"])),
        at_most("... any other answer, or none", run["other"], 0),
        at_most("... clusters that left Ready", result["left_ready"], 0),
        Finding("... summed RSS, before and after", f"{before} and {after} MiB"),
        Finding("... until all that was accepted runs", figure(result["recovery_seconds"], " s")),
    ]
