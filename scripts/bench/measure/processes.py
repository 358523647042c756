"""What a server's processes and all their descendants use, read from /proc."""

import contextlib
import os
import time
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from .timing import Failed
from .work import Json

TICKS = os.sysconf("SC_CLK_TCK")


class Process(NamedTuple):
    pid: int
    name: str
    cpu_seconds: float


class Family:
    def __init__(self, roots: Sequence[int]) -> None:
        self._roots = roots

    def cpu_seconds(self) -> dict[str, float]:
        """By program, with the children that have ended."""
        used: defaultdict[str, float] = defaultdict(float)
        for process in self._members():
            used[process.name] += process.cpu_seconds
        return used

    def memory(self) -> Json:
        """RSS counts a shared page once in each process that has touched it; PSS divides it among them."""
        programs: defaultdict[str, dict[str, float]] = defaultdict(lambda: {"rss_mib": 0, "pss_mib": 0})
        for process in self._members():
            with contextlib.suppress(FileNotFoundError, ProcessLookupError):
                for line in Path(f"/proc/{process.pid}/smaps_rollup").read_text().splitlines():
                    if line.startswith(("Rss:", "Pss:")):
                        programs[process.name][f"{line[:3].lower()}_mib"] += int(line.split()[1]) / 1024
        totals = {key: sum(program[key] for program in programs.values()) for key in ("rss_mib", "pss_mib")}
        return {**totals, "programs": dict(programs)}

    def settle(self, most_seconds: int = 60) -> None:
        """Lets background work drain, so that it is not billed to the next step."""
        for _ in range(2 * most_seconds):
            meter = Meter(self)
            time.sleep(0.5)
            if meter.read()["server_cpu_seconds"] < 0.05:
                return

    def _members(self) -> list[Process]:
        children: defaultdict[int, list[Process]] = defaultdict(list)
        members = []
        for pid in map(int, filter(str.isdigit, os.listdir("/proc"))):
            with contextlib.suppress(FileNotFoundError, ProcessLookupError):
                head, _, tail = Path(f"/proc/{pid}/stat").read_text(errors="replace").rpartition(")")
                fields = tail.split()
                process = Process(pid, head.partition("(")[2], sum(map(int, fields[11:15])) / TICKS)
                if pid in self._roots and fields[0] != "Z":
                    members.append(process)
                else:
                    children[int(fields[1])].append(process)
        if len(members) < len(self._roots):
            raise Failed("the server has exited")
        for member in members:
            members.extend(children.pop(member.pid, []))
        return members


class Meter:
    """The processor time that a server, and this program, have used since the meter was made."""

    def __init__(self, family: Family) -> None:
        self._family = family
        self._server = family.cpu_seconds()
        self._own = time.process_time()

    def read(self) -> Json:
        own = time.process_time() - self._own
        used = {name: total - self._server.get(name, 0) for name, total in self._family.cpu_seconds().items()}
        return {"server_cpu_seconds": sum(used.values()), "cpu_seconds_by_program": used, "generator_cpu_seconds": own}
