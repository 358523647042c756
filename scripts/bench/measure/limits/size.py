"""The largest fleet: its memory, its lists, and the cost of one operation against that at a tenth of the size."""

import contextlib
import statistics
from collections.abc import Sequence
from urllib.parse import quote

from .. import work
from ..load import closed_loop
from ..peers.muster import API, CLUSTERS, Muster
from ..tables import figure
from ..timing import clock
from ..work import Json
from .trial import REPLICAS, Finding, Trial, at_most

READS = 5
WARM_UP = 20
# Above the index of any cluster or workload of the fleet.
SPARE = 10_000_000


def size(trial: Trial) -> list[Finding]:
    options, result = trial.options, trial.result
    clusters = instances = 0
    with trial.started("collector.interval=30s") as muster:
        for stage, divisor in (("tenth", 10), ("full", 1)):
            more_clusters = range(clusters, clusters := options.most_clusters // divisor)
            more_instances = range(instances, instances := options.most_instances // divisor)
            step = result[stage] = {"register": trial.register(muster, more_clusters)}
            step["place"] = trial.place(muster, more_instances)
            loaded = muster.processes.memory()
            muster.processes.settle()
            # For the compiler, which would otherwise be further on with the larger fleet, and flatter it.
            _operations(muster, trial, clusters, instances, WARM_UP * options.operations, work.CONNECTIONS)
            step["operations"] = _operations(muster, trial, clusters, instances, options.operations, 1)
            step["pages"] = _pages(muster)
            step["memory"] = max(loaded, muster.processes.memory(), key=lambda each: each["rss_mib"])
    tenth, full = result["tenth"], result["full"]
    findings = [
        at_most(f"{clusters:,} clusters, {instances:,} instances: summed RSS", full["memory"]["rss_mib"], 6144, " MiB"),
        Finding("... summed PSS", figure(full["memory"]["pss_mib"], " MiB")),
    ]
    for name, operation in full["operations"].items():
        now, before = operation["p50_ms"], tenth["operations"][name]["p50_ms"]
        what = f"... {name}: {figure(now, ' ms')}, against {figure(before, ' ms')} at a tenth"
        findings.append(at_most(what, now / before, 2, "x"))
    return findings + [at_most(f"... a page of {path}", took, 100, " ms") for path, took in full["pages"].items()]


def _operations(muster: Muster, trial: Trial, clusters: int, instances: int, count: int, connections: int) -> Json:
    """So many of each kind. What is added is removed again."""
    spare = range(SPARE, SPARE + count)
    added = [f"{CLUSTERS}/{work.target_name(index)}" for index in spare]
    spread = [f"{CLUSTERS}/{work.target_name(index * 7919 % clusters)}" for index in spare]

    def timed(requests: Sequence[bytes]) -> Json:
        return closed_loop(muster.http, requests, trial.options.timeout, connections)[1]

    costs = {
        "place a workload": timed([muster.submit(index, 1) for index in spare]),
        "scale a workload": timed([muster.scale(index, 2) for index in spare]),
        "delete a workload": timed([muster.delete(index) for index in spare]),
        "read a cluster": timed([muster.request("GET", path) for path in spread]),
        "register a cluster": timed([muster.register(index) for index in spare]),
        "delete a cluster": timed([muster.request("DELETE", path) for path in added]),
    }
    muster.await_summary(
        lambda summary: (
            sum(summary["clusters"].values()) == clusters
            and sum(summary["workloads"].values()) * REPLICAS == summary["instances"].get("Running") == instances
        ),
        clock() + trial.options.timeout,
        "the deletions",
    )
    return costs


def _pages(muster: Muster) -> dict[str, float]:
    """Median milliseconds for a page of the default size. A filter that matches nothing is the worst case."""
    common, absent = "selector=region%3Dregion-3", "selector=region%3Dnowhere"
    paths = [
        *(f"{kind}?{query}" for kind in ("clusters", "workloads", "instances") for query in (common, absent)),
        *("clusters", "clusters?phase=Ready", "clusters?phase=Down"),
        *("workloads", "workloads?phase=Degraded"),
        *("instances", "instances?phase=Running", "instances?phase=Lost", "namespaces/default/instances"),
        f"instances?workload={work.workload_name(0)}",
        f"instances?cluster={work.target_name(0)}",
        *("events", "events?kind=Cluster", f"events?name={work.target_name(0)}"),
        *("schedulers", "namespaces", "summary"),
    ]
    pages = {path: _median_ms(muster, path) for path in sorted(paths)}
    if cursor := muster.get(f"{API}/instances?limit=5000").get("next"):
        pages["instances?cursor=..."] = _median_ms(muster, f"instances?cursor={quote(cursor)}")
    return pages


def _median_ms(muster: Muster, path: str) -> float:
    request, times = muster.request("GET", f"{API}/{path}"), []
    with contextlib.closing(muster.http()) as connection:
        for _ in range(READS):
            began = clock()
            connection.call(request)
            times.append(1000 * (clock() - began))
    return statistics.median(times)
