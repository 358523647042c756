"""Starts and stops Muster's packaged jar, through the `muster` launcher."""

import contextlib
import os
import re
import shutil
import signal
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..timing import Failed, clock, until
from ..wire import LOOPBACK
from .muster import Muster

CHECKOUT = Path(__file__).resolve().parents[4]
READY = re.compile(rb"Muster is ready at (\S+)\n")
LISTENING = re.compile(rb"The simulator is listening at (\S+)\n")
START_SECONDS = 600
STOP_SECONDS = 120


@dataclass(frozen=True)
class Installation:
    """A copy of the launcher and of a jar, which a build in the checkout cannot change under a run."""

    launcher: Path
    java_options: str
    logs: Path

    @staticmethod
    def make(home: Path, jar: Path | None, java_options: str, logs: Path) -> "Installation":
        if jar is None:
            # The launcher builds the jar if that is out of date.
            subprocess.run([CHECKOUT / "muster", "--help"], stdout=subprocess.DEVNULL, check=True, timeout=1800)
            jar = CHECKOUT / "target/muster.jar"
        # The launcher looks for sources that are newer than the jar, so these come first.
        (home / "src/main").mkdir(parents=True)
        (home / "pom.xml").touch()
        (home / "target").mkdir()
        shutil.copyfile(jar, home / "target/muster.jar")
        return Installation(Path(shutil.copy(CHECKOUT / "muster", home)), java_options, logs)

    @contextlib.contextmanager
    def started(self, data: Path, run: str, settings: Sequence[str] = (), clustered: bool = False) -> Iterator[Muster]:
        """`run` names the log, and stands for {run} in the JVM's options."""
        arguments = ["serve", f"--data={data}", f"--http={LOOPBACK}:0", f"--grpc={LOOPBACK}:0"]
        arguments += [f"--set={setting}" for setting in ("providers.fake.enabled=true", *settings)]
        began = clock()
        with self._running([*arguments, "--clustered"] if clustered else arguments, run, READY) as (url, pid):
            about = {"start_seconds": clock() - began, "pid": pid}
            yield Muster(url, [pid], about, (data / "admin.token").read_text().strip())

    @contextlib.contextmanager
    def simulator(self, run: str) -> Iterator[str]:
        """Gives its address."""
        with self._running(["simulator", f"--listen={LOOPBACK}:0"], f"{run}-simulator", LISTENING) as (address, _):
            yield address

    @contextlib.contextmanager
    def _running(self, arguments: Sequence[str], run: str, line: re.Pattern[bytes]) -> Iterator[tuple[str, int]]:
        """Gives the line's group and the pid, once the line is printed."""
        command = [str(self.launcher), *arguments]
        # The caller's MUSTER_* variables would change settings, and could name another database.
        variables = {name: value for name, value in os.environ.items() if not name.startswith("MUSTER_")}
        variables["MUSTER_JAVA_OPTS"] = self.java_options.replace("{run}", run)
        log = self.logs / f"{run}.log"
        with log.open("wb") as output:
            server = subprocess.Popen(
                command, env=variables, stdin=subprocess.DEVNULL, stdout=output, stderr=output, start_new_session=True
            )
        try:
            for _ in until(clock() + START_SECONDS, 0.01, f"Muster to start; see {log}"):
                if ready := line.search(log.read_bytes()):
                    yield ready[1].decode(), server.pid
                    return
                if server.poll() is not None:
                    raise Failed(f"Muster exited with status {server.returncode}; see {log}")
        finally:
            _stop(server)


def _stop(server: "subprocess.Popen[bytes]") -> None:
    server.terminate()
    with contextlib.suppress(subprocess.TimeoutExpired):
        server.wait(STOP_SECONDS)
    # PostgreSQL outlives a server that crashed or hangs. It is in that server's process group.
    with contextlib.suppress(ProcessLookupError):
        os.killpg(server.pid, signal.SIGQUIT)
    server.kill()
    server.wait()
