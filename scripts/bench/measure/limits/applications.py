"""How soon many applications are Active, each started in its order."""

from .. import work
from ..load import closed_loop
from ..peers.muster import API, Muster
from ..processes import Meter
from ..tables import figure
from ..timing import Failed, clock, until
from ..work import Json, to_json
from .trial import Finding, Trial, at_most

CLUSTERS = 1000
OUTER = ("queue", "worker", "mail", "front", "edge", "audit")
GROUPED = ("store", "cache", "api", "search")
PARTS = len(OUTER) + len(GROUPED)


def applications(trial: Trial) -> list[Finding]:
    """Timed from the first request until the database has every application as Active."""
    count, timeout = trial.options.applications, trial.options.timeout
    with trial.started() as muster:
        trial.register(muster, range(CLUSTERS))
        muster.processes.settle()
        route = f"{API}/namespaces/default/applications"
        requests = [muster.request("POST", route, to_json(_application(index))) for index in range(count)]
        meter = Meter(muster.processes)
        began, submission = closed_loop(muster.http, requests, timeout)
        muster.await_running(count * PARTS, began + timeout)
        for _ in until(began + timeout, 0.1, "Active applications"):
            if not _any_starting(muster):
                break
        seconds = clock() - began
        trial.result.update(meter.read(), submit=submission, seconds=seconds, memory=muster.processes.memory())
        if (active := sum(each["status"]["phase"] == "Active" for each in muster.items("applications"))) != count:
            raise Failed(f"{active} of {count} applications are Active")
    return [
        at_most(f"{count:,} applications of {PARTS} parts are Active, on {CLUSTERS:,} clusters", seconds, 60, " s"),
        Finding("... all are admitted after", figure(submission["seconds"], " s")),
    ]


def _any_starting(muster: Muster) -> bool:
    return bool(muster.get(f"{API}/applications?phase=Starting&limit=1")["items"])


def _application(index: int) -> Json:
    """Its longest chain is store, api, front, edge."""
    group = {
        "alias": "backend",
        "components": [_component(alias) for alias in GROUPED],
        "dependencies": _orders(["store", "api"], ["cache", "api"], ["store", "search"]),
    }
    spec = {
        "components": [_component(alias) for alias in OUTER],
        "groups": [group],
        "dependencies": _orders(["backend", "front", "edge"], ["queue", "worker", "mail"]),
        "placement": {"where": {"region": [work.region(index)]}},
    }
    return {"metadata": {"name": f"app-{index:06}"}, "spec": spec}


def _component(alias: str) -> Json:
    return {
        "alias": alias,
        "run": {"container": {"image": "none.invalid/none"}, "ports": [{"name": "http"}]},
        "resources": {"cpu": f"{work.INSTANCE_CPU}m", "memory": f"{work.INSTANCE_MIB}Mi"},
    }


def _orders(*chains: list[str]) -> Json:
    return {"startupOrders": [{"aliases": chain} for chain in chains]}
