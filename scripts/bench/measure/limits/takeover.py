"""How long writes pause when the active member of three is killed, frozen or stopped."""

import contextlib
import os
import secrets
import signal
import socket
import statistics
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import count, pairwise
from threading import Event

from ..peers.muster import API, Muster
from ..tables import figure
from ..timing import Failed, clock, until
from ..wire import LOOPBACK
from .trial import Finding, Trial, at_most

NAMES = ("a", "b", "c")
FAULTS = (("kill -9", signal.SIGKILL, 10), ("SIGSTOP", signal.SIGSTOP, 10), ("a clean stop", signal.SIGTERM, 2))
ROUNDS = 3
PAUSE = 0.02
# A takeover is followed by orders, profiles and reports for the whole fleet. The next fault waits for those.
SETTLE_SECONDS = 20


class Members:
    """Three members and a simulator, which outlives them all."""

    def __init__(self, trial: Trial, stack: contextlib.ExitStack) -> None:
        self._trial, self._stack, self._starts = trial, stack, count()
        simulator = stack.enter_context(trial.installation.simulator(trial.name))
        self._settings = [f"database.url={trial.options.database}", f"providers.fake.simulator={simulator}"]
        # Three members and a simulator share this machine, and cannot poll so many over gRPC every 5 s.
        self._settings += ["collector.interval=60s", "collector.timeout=30s"]
        self._settings += [f"members.all.{name}={LOOPBACK}:{_two_free_ports()}" for name in NAMES]
        token, key = secrets.token_hex(32), secrets.token_hex(32)
        for name in NAMES:
            (trial.data / name).mkdir(mode=0o700)
            (trial.data / name / "admin.token").write_text(token)
            (trial.data / name / "encryption.key").write_text(key)
        self.running = {name: self._started(name) for name in NAMES}

    def restart(self, name: str) -> None:
        self.running[name] = self._started(name)

    def settled(self) -> str:
        """The name of the active one."""
        for _ in until(clock() + self._trial.options.timeout, 0.5, "one active member and two standbys"):
            roles = {each["name"]: each["role"] for each in self.running["a"].get(f"{API}/members")["items"]}
            if sorted(roles.values()) == ["Active", "Standby", "Standby"]:
                return next(str(name) for name, role in roles.items() if role == "Active")
        raise AssertionError

    def _started(self, name: str) -> Muster:
        run = f"{self._trial.name}-{name}-{next(self._starts)}"
        settings = [*self._settings, f"members.self={name}"]
        return self._stack.enter_context(self._trial.installation.started(self._trial.data / name, run, settings, True))


def takeover(trial: Trial) -> list[Finding]:
    """The pause is the longest time between two acknowledged placements, which one client asks of a standby."""
    options = trial.options
    workloads = count(options.instances)
    findings = []
    with contextlib.ExitStack() as stack:
        members = Members(trial, stack)
        first = members.running[members.settled()]
        trial.register(first, range(options.clusters))
        trial.place(first, range(options.instances))
        before = _running(first)
        for what, fault, limit in FAULTS:
            pauses = [_pause(members, fault, workloads) for _ in range(ROUNDS)]
            trial.result[fault.name] = pauses
            text = f"Writes pause after {what} (median of {', '.join(figure(each) for each in pauses)})"
            findings.append(at_most(text, statistics.median(pauses), limit, " s"))
        after = _running(members.running[members.settled()])
        findings.append(at_most("Instances that were restarted or moved", len(before - after), 0))
    return findings


def _pause(members: Members, fault: signal.Signals, workloads: Iterator[int]) -> float:
    members.settled()
    time.sleep(SETTLE_SECONDS)
    active = members.settled()
    witness = next(muster for name, muster in members.running.items() if name != active)
    pid = members.running[active].about["pid"]
    acknowledged: list[float] = []
    done = Event()
    with ThreadPoolExecutor(1) as executor:
        writing = executor.submit(_write, witness, workloads, acknowledged, done)
        try:
            time.sleep(2)
            os.kill(pid, fault)
            time.sleep(SETTLE_SECONDS)
        finally:
            done.set()
        writing.result()
    if not acknowledged or acknowledged[-1] < clock() - SETTLE_SECONDS / 4:
        raise Failed(f"writes did not resume after {fault.name}")
    if fault == signal.SIGSTOP:
        os.kill(pid, signal.SIGCONT)
    else:
        members.restart(active)
    return max(later - earlier for earlier, later in pairwise(acknowledged))


def _write(muster: Muster, workloads: Iterator[int], acknowledged: list[float], done: Event) -> None:
    with contextlib.closing(muster.http()) as connection:
        while not done.wait(PAUSE):
            connection.send(muster.submit(next(workloads), 1))
            if (reply := connection.receive()).status != 503:
                reply.accepted()
                acknowledged.append(clock())


def _running(muster: Muster) -> set[tuple[str, int]]:
    instances = (each for each in muster.items("instances") if each["status"]["phase"] == "Running")
    return {(each["metadata"]["uid"], each["status"].get("restarts", 0)) for each in instances}


def _two_free_ports() -> int:
    """Below those that the kernel hands out by itself."""
    for port in (10_000 + 2 * secrets.randbelow(10_000) for _ in range(100)):
        with contextlib.suppress(OSError), socket.socket() as one, socket.socket() as other:
            one.bind((LOOPBACK, port))
            other.bind((LOOPBACK, port + 1))
            return port
    raise Failed("no two ports in a row are free")
