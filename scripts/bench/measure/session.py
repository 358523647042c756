"""What both commands share: their common options, scratch space, and the file of raw results."""

import argparse
import contextlib
import json
import os
import platform
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from pathlib import Path

from .peers.muster_server import CHECKOUT, Installation
from .timing import Failed
from .work import Json


def between(least: int, most: int) -> Callable[[str], int]:
    def whole_number(text: str) -> int:
        if not text.isdecimal() or not least <= int(text) <= most:
            raise argparse.ArgumentTypeError(f"must be a whole number from {least} to {most}, but is {text!r}")
        return int(text)

    return whole_number


def some_of(known: Iterable[str]) -> Callable[[str], list[str]]:
    names = list(known)

    def listed(text: str) -> list[str]:
        if unknown := set(text.split(",")) - set(names):
            raise argparse.ArgumentTypeError(f"{min(unknown)!r} is not one of {', '.join(names)}")
        return [name for name in names if name in text.split(",")]

    return listed


def _jar(text: str) -> Path:
    if not Path(text).is_file():
        raise argparse.ArgumentTypeError(f"there is no file {text}")
    return Path(text)


def _disk(text: str) -> Path:
    if not Path(text).is_dir():
        raise argparse.ArgumentTypeError(f"there is no directory {text}")
    if subprocess.check_output(["stat", "-f", "-c", "%T", "--", text], text=True).strip() in ("tmpfs", "ramfs"):
        raise argparse.ArgumentTypeError(f"{text} is in memory, where fsync is free: name a directory on a disk")
    return Path(text).resolve()


def parser(description: str | None) -> argparse.ArgumentParser:
    made = argparse.ArgumentParser(description=description)
    add = made.add_argument
    add("--jar", type=_jar, help="Muster's jar (default: this checkout's, built if need be)")
    add("--java-options", default="", metavar="TEXT", help="more options for Muster's JVM; {run} names each start")
    add("--out", type=Path, metavar="DIR", help="for results.json and Muster's logs (default: under target/bench)")
    add("--dir", type=_disk, default="/var/tmp", help="where the servers keep their data (default: %(default)s)")
    add("--timeout", type=between(1, 86_400), default=1800, help="seconds for each step (default: %(default)s)")
    return made


class Session(contextlib.ExitStack):
    def __init__(self, command: str, options: argparse.Namespace) -> None:
        super().__init__()
        # Unwinds, so that the servers are stopped.
        for ending in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            signal.signal(ending, lambda number, _: sys.exit(128 + number))
        self._options = options
        self.out: Path = options.out or CHECKOUT / "target/bench" / time.strftime(f"{command}-%Y%m%d-%H%M%S")
        self.out.mkdir(parents=True, exist_ok=True)
        self.runs: list[Json] = []

    @cached_property
    def muster(self) -> Installation:
        home = self.enter_context(self.scratch())
        return Installation.make(home, self._options.jar, self._options.java_options, self.out)

    @contextlib.contextmanager
    def scratch(self) -> Iterator[Path]:
        with tempfile.TemporaryDirectory(prefix="muster-bench-", dir=self._options.dir) as directory:
            yield Path(directory)

    @contextlib.contextmanager
    def recording(self, name: str) -> Iterator[Json]:
        """Yields a result to fill, and saves it whatever happens. A failure is noted in it, and ends only this run."""
        print(f"{time.strftime('%H:%M:%S')} {name}", file=sys.stderr, flush=True)
        result: Json = {"name": name, "load_average_before": os.getloadavg()[0]}
        self.runs.append(result)
        try:
            yield result
        except (Failed, OSError, subprocess.SubprocessError) as error:
            result["error"] = str(error) or repr(error)
            print(f"{name} failed: {result['error']}", file=sys.stderr, flush=True)
        finally:
            report = {"arguments": sys.argv[1:], "machine": _machine(), "runs": self.runs}
            (self.out / "results.json").write_text(json.dumps(report, indent=2) + "\n")

    def finish(self, table: str) -> int:
        """Gives the exit status: 1 if a run failed. A target that is missed is a result, and no failure."""
        (self.out / "table.md").write_text(table + "\n")
        print(table)
        print(f"The raw results are in {self.out / 'results.json'}", file=sys.stderr)
        return int(any("error" in run for run in self.runs))


def _machine() -> Json:
    models = [line for line in Path("/proc/cpuinfo").read_text().splitlines() if line.startswith("model name")]
    return {
        "processor": models[0].partition(": ")[2] if models else platform.machine(),
        "cores": len(os.sched_getaffinity(0)),
        "memory_mib": os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") >> 20,
        "kernel": platform.release(),
    }
