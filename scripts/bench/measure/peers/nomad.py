"""One Nomad server without clients: targets are nodes, and workloads are service jobs."""

import contextlib
import json
import uuid
from collections.abc import Iterator
from pathlib import Path
from threading import Event

from .. import work
from ..timing import clock, until
from ..wire import Connection
from ..work import Json, number
from . import nomad_rpc
from .peer import Goal, Peer, Placed, about, launched, pids_of


@contextlib.contextmanager
def started(directory: Path) -> Iterator[Peer]:
    with launched("nomad", directory) as launch:
        yield Nomad(launch)


class Nomad(Peer):
    def __init__(self, launch: dict[str, str]) -> None:
        super().__init__(launch["ENDPOINT"], pids_of(launch), about(launch))
        self._rpc = launch["RPC"]
        self._ids_and_secrets: dict[int, tuple[str, str]] = {}

    def connect_as_target(self) -> Connection:
        return nomad_rpc.NomadRpc(self._rpc)

    def register(self, index: int) -> bytes:
        node_id, secret = self._ids_and_secrets[index] = str(uuid.uuid4()), str(uuid.uuid4())
        cores = [{"ID": core, "Grade": True, "BaseSpeed": work.TARGET_CPU // 2} for core in range(2)]

        def node(padding: str) -> Json:
            return {
                "ID": node_id,
                "SecretID": secret,
                "Name": work.target_name(index),
                "Datacenter": "dc1",
                "Status": "ready",
                "Attributes": {"kernel.name": "linux", "nomad.version": self.about["version"]},
                # The prefix keeps the padding out of the node class, by which feasibility is cached.
                "Meta": {"region": work.region(index), "unique.note": padding},
                "Drivers": {"exec": {"Detected": True, "Healthy": True}},
                "NodeResources": {
                    "Processors": {"Topology": {"Nodes": [0], "Cores": cores}},
                    "Memory": {"MemoryMB": work.TARGET_MIB},
                    "Disk": {"DiskMB": 1 << 20},
                    "Networks": [{"Mode": "host"}],
                },
            }

        return work.padded(node, lambda built: nomad_rpc.request("Node.Register", Node=built))

    def submit(self, index: int, replicas: int) -> bytes:
        needs = {"CPU": work.INSTANCE_CPU, "MemoryMB": work.INSTANCE_MIB}
        task = {"Name": "main", "Driver": "exec", "Config": {"command": "none"}, "Resources": needs}
        job = {
            "ID": work.workload_name(index),
            "Type": "service",
            "Datacenters": ["dc1"],
            "Constraints": [{"LTarget": "${meta.region}", "Operand": "=", "RTarget": work.region(index)}],
            # No rollout is tracked, as with a bare ReplicaSet.
            "TaskGroups": [{"Name": "main", "Count": replicas, "Update": {"MaxParallel": 0}, "Tasks": [task]}],
        }
        return self.request("POST", "/v1/jobs", work.to_json({"Job": job}))

    def mark_down(self, index: int) -> bytes:
        node_id, secret = self._ids_and_secrets[index]
        return nomad_rpc.request("Node.UpdateStatus", NodeID=node_id, Status="down", AuthToken=secret)

    def placements(self) -> list[Placed]:
        wanted = (each for each in self.get("/v1/allocations?task_states=false") if each["DesiredStatus"] == "run")
        return [Placed(number(each["JobID"]), number(each["NodeName"])) for each in wanted]

    def await_placed(self, goal: Goal, submitted: Event, deadline: float) -> tuple[float, Json]:
        """Takes the moment when no evaluation is pending: one completes only after its plan is committed."""
        submitted.wait(max(0, deadline - clock()))
        # Newest first, so that the first row is a hit.
        poll = self.request("GET", "/v1/evaluations?status=pending&per_page=1&reverse=true")
        with contextlib.closing(self.http()) as connection:
            for _ in until(deadline, 0.05, "allocations"):
                if not json.loads(connection.call(poll)):
                    reached = clock(), self.processes.memory()
                    if sum(each.target not in goal.down for each in self.placements()) >= goal.instances:
                        break
        return reached
