"""What every trial has: a server to start, a fleet to fill it with, and findings to give."""

import argparse
from collections.abc import Container
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from .. import steps
from ..load import closed_loop
from ..peers.muster import Muster
from ..peers.muster_server import Installation
from ..tables import figure
from ..timing import clock
from ..work import Json, number

REPLICAS = 100


class Finding(NamedTuple):
    what: str
    value: str
    target: str = ""


def at_most(what: str, value: float, limit: float, unit: str = "") -> Finding:
    return Finding(what, figure(value, unit), f"at most {limit:,g}{unit}: {'met' if value <= limit else 'missed'}")


@dataclass(frozen=True)
class Trial:
    name: str
    installation: Installation
    data: Path
    options: argparse.Namespace
    result: Json

    def started(self, *settings: str, stage: str = "") -> AbstractContextManager[Muster]:
        """Each start of a trial has the same data directory."""
        return self.installation.started(self.data, f"{self.name}-{stage}" if stage else self.name, settings)

    def register(self, muster: Muster, clusters: range) -> Json:
        return steps.register(muster, clusters, self.options.timeout)

    def place(self, muster: Muster, instances: range) -> Json:
        """Adds to the instances below the range, in workloads of REPLICAS, and waits until all run."""
        workloads = range(instances.start // REPLICAS, instances.stop // REPLICAS)
        requests = [muster.submit(index, REPLICAS) for index in workloads]
        began, submission = closed_loop(muster.http, requests, self.options.timeout)
        muster.await_running(instances.stop, began + self.options.timeout)
        return {"submit": submission, "all_running_seconds": clock() - began}


class HealthRecord:
    """Finds the clusters that have left Ready since it was made, however briefly: their health has a new `since`."""

    def __init__(self, muster: Muster) -> None:
        self._muster = muster
        self._before = self._read()

    def disturbed(self, excused: Container[int] = ()) -> int:
        now = self._read()
        return sum(now.get(index) != state for index, state in self._before.items() if index not in excused)

    def _read(self) -> dict[int, tuple[str, str]]:
        return {
            number(cluster["metadata"]["name"]): (cluster["status"]["phase"], cluster["status"]["health"]["since"])
            for cluster in self._muster.items("clusters")
        }
