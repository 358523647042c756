"""What a scenario needs of a control plane."""

import contextlib
import json
import os
import ssl
import subprocess
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from threading import Event
from typing import Any, NamedTuple

from ..processes import Family
from ..wire import LOOPBACK, Connection, Http
from ..work import Json

LAUNCHERS = Path(__file__).resolve().parents[2] / "launch"


class Placed(NamedTuple):
    workload: int
    target: int


@dataclass(frozen=True)
class Goal:
    """This many instances on targets that are not down, of which `moved` were on those that are."""

    instances: int
    down: frozenset[int] = frozenset()
    moved: int = 0


class Peer(ABC):
    def __init__(
        self, endpoint: str, pids: Sequence[int], about: Json, token: str = "", tls: ssl.SSLContext | None = None
    ) -> None:
        self.processes = Family(pids)
        self.about = about
        self._endpoint = endpoint
        self._tls = tls
        self._headers = f"Host: {LOOPBACK}\r\n" + (f"Authorization: Bearer {token}\r\n" if token else "")

    @abstractmethod
    def register(self, index: int) -> bytes:
        """The request that adds a target."""

    @abstractmethod
    def submit(self, index: int, replicas: int) -> bytes:
        """The request that adds a workload."""

    @abstractmethod
    def mark_down(self, index: int) -> bytes:
        """The request that fails a target."""

    @abstractmethod
    def placements(self) -> list[Placed]:
        """Lists the instances that are meant to run."""

    @abstractmethod
    def await_placed(self, goal: Goal, submitted: Event, deadline: float) -> tuple[float, Json]:
        """Runs beside the requests. Gives the moment at which the goal was durable, and the memory then."""

    def await_ready(self, targets: int, deadline: float) -> bool:
        """Waits until acknowledged targets take work. False for a peer where they do so at once."""
        return False

    def await_running(self, instances: int, deadline: float) -> bool:
        """Waits until placed instances run. False for a peer that has nothing here to run them on."""
        return False

    def http(self) -> Http:
        return Http(self._endpoint, self._tls)

    def connect_as_target(self) -> Connection:
        """A connection for `register` and `mark_down`."""
        return self.http()

    def request(self, method: str, path: str, body: bytes = b"", media_type: str = "application/json") -> bytes:
        content = f"Content-Type: {media_type}\r\nContent-Length: {len(body)}\r\n" if body else ""
        return f"{method} {path} HTTP/1.1\r\n{self._headers}{content}\r\n".encode() + body

    def get(self, path: str) -> Any:
        with contextlib.closing(self.http()) as connection:
            return json.loads(connection.call(self.request("GET", path)))


@contextlib.contextmanager
def launched(name: str, directory: Path, **variables: str) -> Iterator[dict[str, str]]:
    """Runs one of the shell launchers, and yields what it prints."""
    script = LAUNCHERS / name
    try:
        output = subprocess.check_output([script, "up", directory], env=os.environ | variables, text=True, timeout=1800)
        yield dict(line.split("=", 1) for line in output.splitlines())
    finally:
        subprocess.run([script, "down", directory], check=True, timeout=420)


def pids_of(launch: dict[str, str]) -> list[int]:
    return [int(pid) for pid in launch["PIDS"].split(",")]


def about(launch: dict[str, str]) -> Json:
    versions = {key.lower(): value for key, value in launch.items() if key.endswith("VERSION")}
    return {**versions, "start_seconds": int(launch["READY_MS"]) / 1000}
