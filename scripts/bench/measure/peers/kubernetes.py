"""Kubernetes without kubelets: targets are Nodes, and workloads are ReplicaSets or bare Pods."""

import contextlib
import json
import ssl
from collections.abc import Iterator
from pathlib import Path
from threading import Event

from .. import work
from ..timing import Failed, clock, until
from ..work import Json, Scenario, number, to_json
from .peer import Goal, Peer, Placed, about, launched, pids_of

NODES = "/api/v1/nodes"
PODS = "/api/v1/namespaces/default/pods"
REPLICA_SETS = "/apis/apps/v1/namespaces/default/replicasets"


@contextlib.contextmanager
def started(directory: Path, scenario: Scenario) -> Iterator[Peer]:
    """Workloads of one replica are bare Pods, which is the fastest way; they need no controllers."""
    with launched("kubernetes", directory, CONTROLLERS=str(int(scenario.replicas > 1))) as launch:
        yield Kubernetes(launch)


class Kubernetes(Peer):
    def __init__(self, launch: dict[str, str]) -> None:
        tls = ssl.create_default_context(cafile=launch["CA_CERT"])
        super().__init__(launch["ENDPOINT"], pids_of(launch), about(launch), launch["TOKEN"], tls)
        self._node_of: dict[str, str] = {}
        self._version = "0"

    def register(self, index: int) -> bytes:
        capacity = {"cpu": f"{work.TARGET_CPU}m", "memory": f"{work.TARGET_MIB}Mi", "pods": str(work.SLOTS)}
        metadata = {"name": work.target_name(index), "labels": {"region": work.region(index)}}
        status = {"capacity": capacity, "allocatable": capacity, "conditions": [{"type": "Ready", "status": "True"}]}

        def node(padding: str) -> Json:
            padded = {**metadata, "annotations": {"note": padding}}
            return {"apiVersion": "v1", "kind": "Node", "metadata": padded, "status": status}

        return self.request("POST", NODES, work.padded(node))

    def submit(self, index: int, replicas: int) -> bytes:
        name = work.workload_name(index)
        needs = {"cpu": f"{work.INSTANCE_CPU}m", "memory": f"{work.INSTANCE_MIB}Mi"}
        pod = {
            "nodeSelector": {"region": work.region(index)},
            "terminationGracePeriodSeconds": 0,
            "containers": [{"name": "main", "image": "none.invalid/none", "resources": {"requests": needs}}],
        }
        if replicas == 1:
            return self.request("POST", PODS, to_json({"metadata": {"name": name}, "spec": pod}))
        spec = {
            "replicas": replicas,
            "selector": {"matchLabels": {"app": name}},
            "template": {"metadata": {"labels": {"app": name}}, "spec": pod},
        }
        return self.request("POST", REPLICA_SETS, to_json({"metadata": {"name": name}, "spec": spec}))

    def mark_down(self, index: int) -> bytes:
        patch = to_json({"spec": {"taints": [{"key": "node.kubernetes.io/out-of-service", "effect": "NoExecute"}]}})
        return self.request("PATCH", f"{NODES}/{work.target_name(index)}", patch, "application/merge-patch+json")

    def placements(self) -> list[Placed]:
        """Also sets the point from which `await_placed` watches."""
        listing = self.get(PODS)
        self._version = listing["metadata"]["resourceVersion"]
        bound = (pod for pod in listing["items"] if "nodeName" in pod["spec"])
        self._node_of = {pod["metadata"]["name"]: pod["spec"]["nodeName"] for pod in bound}
        return [Placed(number(pod), number(node)) for pod, node in self._node_of.items()]

    def await_placed(self, goal: Goal, submitted: Event, deadline: float) -> tuple[float, Json]:
        """A watch reports only what etcd has committed."""
        healthy = {pod for pod, node in self._node_of.items() if number(node) not in goal.down}
        for _ in until(deadline, 0.05, "pods to be bound"):
            for event in self._watch(min(30, int(deadline - clock()) + 1)):
                pod = event["object"]
                if event["type"] == "ERROR":
                    raise Failed(f"watch: {pod.get('message')}")
                self._version = pod["metadata"]["resourceVersion"]
                if event["type"] == "DELETED" or number(pod["spec"]["nodeName"]) in goal.down:
                    healthy.discard(pod["metadata"]["name"])
                else:
                    healthy.add(pod["metadata"]["name"])
                if len(healthy) >= goal.instances:
                    return clock(), self.processes.memory()
        raise AssertionError("until() ends by raising")

    def _watch(self, seconds: int) -> Iterator[Json]:
        query = f"watch=1&fieldSelector=spec.nodeName!%3D&resourceVersion={self._version}&timeoutSeconds={seconds}"
        with contextlib.closing(self.http()) as connection:
            rest = b""
            for chunk in connection.stream(self.request("GET", f"{PODS}?{query}")):
                *lines, rest = (rest + chunk).split(b"\n")
                yield from map(json.loads, lines)
