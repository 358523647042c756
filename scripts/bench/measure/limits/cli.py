"""How soon a command answers, from the launch of its process to its exit."""

import os
import statistics
import subprocess
from collections.abc import Sequence
from pathlib import Path

from ..tables import figure
from ..timing import Failed, clock
from .trial import Finding, Trial, at_most

RUNS = 15
FEW_CLUSTERS = 100


def cli(trial: Trial) -> list[Finding]:
    launcher = trial.installation.launcher
    java = Path(os.environ["JAVA_HOME"], "bin/java") if os.environ.get("JAVA_HOME") else "java"
    ways: dict[str, Sequence[str | Path]] = {
        "muster": [launcher],
        "java -jar muster.jar": [java, "-jar", launcher.parent / "target/muster.jar"],
    }
    findings = []
    with trial.started() as muster:
        registered = 0
        for clusters in sorted({FEW_CLUSTERS, trial.options.clusters}):
            trial.register(muster, range(registered, clusters))
            registered = clusters
            muster.processes.settle()
            for way, program in ways.items():
                what = f"`{way} get clusters` with {clusters:,} clusters"
                runs = [_list_clusters(program, trial.data, clusters) for _ in range(RUNS)]
                trial.result[what] = runs
                median = statistics.median(run["seconds"] for run in runs)
                findings += [
                    at_most(f"{what}: median", median, 1, " s"),
                    Finding(f"... the slowest of {RUNS}", figure(max(run["seconds"] for run in runs), " s")),
                ]
    return findings


def _list_clusters(program: Sequence[str | Path], data: Path, clusters: int) -> dict[str, float]:
    # The caller's MUSTER_* variables could name another server.
    variables = {name: value for name, value in os.environ.items() if not name.startswith("MUSTER_")}
    command = [*program, "get", "clusters", f"--data={data}"]
    before, began = os.times(), clock()
    done = subprocess.run(command, env=variables, capture_output=True, text=True, check=False, timeout=120)
    seconds, after = clock() - began, os.times()
    rows = len(done.stdout.splitlines()[1:])
    if done.returncode or rows != clusters:
        raise Failed(f"get clusters listed {rows} of {clusters}, with status {done.returncode}: {done.stderr}")
    used = after.children_user + after.children_system - before.children_user - before.children_system
    return {"seconds": seconds, "cpu_seconds": used}
