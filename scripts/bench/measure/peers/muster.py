"""Muster through its public API: targets are simulated clusters."""

import contextlib
import json
from collections.abc import Callable, Iterator
from threading import Event
from urllib.parse import quote

from .. import work
from ..timing import clock, until
from ..work import Json, number, to_json
from .peer import Goal, Peer, Placed

API = "/api/v1"
CLUSTERS = f"{API}/namespaces/default/clusters"
WORKLOADS = f"{API}/namespaces/default/workloads"
PLACED_PHASES = ("Scheduled", "Starting", "Running")
MOST_PAGES = 10_000


def placed_in(summary: Json) -> int:
    return sum(summary["instances"].get(phase, 0) for phase in PLACED_PHASES)


class Muster(Peer):
    def register(self, index: int) -> bytes:
        metadata = {"name": work.target_name(index), "labels": {"region": work.region(index)}}
        capacity = {"cpu": f"{work.TARGET_CPU}m", "memory": f"{work.TARGET_MIB}Mi"}
        spec = {"provider": "fake", "region": work.region(index), "capacity": capacity}

        def cluster(padding: str) -> Json:
            padded = {**metadata, "annotations": {"note": padding}}
            return {"apiVersion": "muster/v1", "kind": "Cluster", "metadata": padded, "spec": spec}

        return self.request("POST", CLUSTERS, work.padded(cluster))

    def submit(self, index: int, replicas: int) -> bytes:
        spec = {
            "replicas": replicas,
            "run": {"container": {"image": "none.invalid/none"}},
            "resources": {"cpu": f"{work.INSTANCE_CPU}m", "memory": f"{work.INSTANCE_MIB}Mi"},
            "placement": {"where": {"region": [work.region(index)]}},
            # The other peers are not made to wait out a delay either.
            "failover": {"after": "0s"},
        }
        metadata = {"name": work.workload_name(index), "labels": {"region": work.region(index)}}
        return self.request("POST", WORKLOADS, to_json({"metadata": metadata, "spec": spec}))

    def scale(self, index: int, replicas: int) -> bytes:
        return self.request("POST", f"{WORKLOADS}/{work.workload_name(index)}/scale", to_json({"replicas": replicas}))

    def delete(self, index: int) -> bytes:
        return self.request("DELETE", f"{WORKLOADS}/{work.workload_name(index)}")

    def mark_down(self, index: int) -> bytes:
        return self.simulate(index, "down")

    def simulate(self, index: int, state: str) -> bytes:
        patch = to_json({"spec": {"fake": {"state": state}}})
        return self.request("PATCH", f"{CLUSTERS}/{work.target_name(index)}", patch, "application/merge-patch+json")

    def placements(self) -> list[Placed]:
        specs = (each["spec"] for each in self.items("instances") if each["status"]["phase"] in PLACED_PHASES)
        return [Placed(number(spec["workload"]), number(spec["cluster"])) for spec in specs]

    def await_placed(self, goal: Goal, submitted: Event, deadline: float) -> tuple[float, Json]:
        """An instance on a cluster that is down turns Lost when it is given up, and is then not counted as placed."""
        submitted.wait(max(0, deadline - clock()))
        self.await_summary(
            lambda summary: placed_in(summary) >= goal.instances and summary["instances"].get("Lost", 0) >= goal.moved,
            deadline,
            "instances to be placed",
        )
        return clock(), self.processes.memory()

    def await_ready(self, targets: int, deadline: float) -> bool:
        self.await_summary(lambda summary: summary["clusters"].get("Ready", 0) >= targets, deadline, "Ready clusters")
        return True

    def await_running(self, instances: int, deadline: float) -> bool:
        self.await_summary(
            lambda summary: summary["instances"].get("Running", 0) >= instances, deadline, "Running instances"
        )
        return True

    def await_summary(self, holds: Callable[[Json], bool], deadline: float, what: str) -> None:
        """The summary is written in the same transaction as what it counts, and is read from the database."""
        poll = self.request("GET", f"{API}/summary")
        with contextlib.closing(self.http()) as connection:
            for _ in until(deadline, 0.02, what):
                if holds(json.loads(connection.call(poll))):
                    return

    def items(self, plural: str) -> Iterator[Json]:
        cursor = ""
        for _ in range(MOST_PAGES):
            page = self.get(f"{API}/{plural}?limit=2000{cursor}")
            yield from page["items"]
            if not page.get("next"):
                return
            cursor = f"&cursor={quote(page['next'])}"
