"""Runs the same work on Muster, Nomad and Kubernetes, each time from a fresh start, and prints the ratios."""

import argparse
import json
import statistics
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import asdict, dataclass
from pathlib import Path

from . import steps
from .peers import kubernetes, nomad
from .peers.peer import Peer
from .session import Session, between, parser, some_of
from .tables import figure, markdown
from .work import Json, Scenario

RIVALS = ("nomad", "kubernetes")
PEERS = (*RIVALS, "muster")
SCENARIOS = (
    Scenario("replicated", targets=1000, instances=10_000, replicas=100),
    Scenario("single", targets=1000, instances=10_000),
    Scenario("large", targets=10_000, instances=100_000, replicas=100, failover=True),
    Scenario("register", targets=10_000),
)
# Kubernetes is the slower peer at a tenth of this size already.
NOT_RUN = {("kubernetes", "large")}


@dataclass(frozen=True)
class Row:
    """`path` leads to the figure in a run's result. `target` is how many times better Muster is meant to be."""

    scenario: str
    title: str
    path: str
    unit: str
    target: int | None = None


ROWS = (
    Row("replicated", "Place {workloads:,} workloads of 100 on {targets:,} targets", "place.per_second", "/s", 10),
    Row("single", "Place {workloads:,} workloads of one (Kubernetes: bare Pods)", "place.per_second", "/s", 10),
    Row("large", "Place {instances:,} instances on {targets:,} targets", "place.per_second", "/s", 25),
    Row("large", "... until all of them run", "place.all_running_seconds", " s"),
    Row("large", "Place again, after a tenth of those targets fail", "failover.seconds", " s", 25),
    Row("large", "... instances that had to move", "failover.instances_moved", ""),
    Row("large", "Memory with those {instances:,}, summed RSS", "place.memory.rss_mib", " MiB", 3),
    Row("large", "... summed PSS", "place.memory.pss_mib", " MiB"),
    Row("register", "Register {targets:,} targets, 64 connections", "register.per_second", "/s", 5),
    Row("register", "... until all of them can take work", "register.all_ready_seconds", " s"),
)


def main() -> int:
    options = _options()
    scenarios = [each.shrunk(options.shrink) for each in SCENARIOS if each.name in options.only]
    with Session("compare", options) as session:
        session.runs += [run for run in options.reuse if run["peer"] not in options.peers]
        # The peers take turns, so that a slow spell of the machine does not fall on one of them.
        for turn in range(1, max(options.runs, options.peer_runs or 0) + 1):
            for scenario in scenarios:
                for peer in options.peers:
                    runs = options.runs if peer == "muster" else options.peer_runs or options.runs
                    if turn <= runs and (peer, scenario.name) not in NOT_RUN:
                        _run(session, peer, scenario, f"{peer}-{scenario.name}-{turn}", options.timeout)
        return session.finish(_table(scenarios, session.runs))


def _options() -> argparse.Namespace:
    names = [scenario.name for scenario in SCENARIOS]
    made = parser(__doc__)
    add = made.add_argument
    add("--runs", type=between(1, 99), default=3, help="the table has the medians of this many (default: 3)")
    add("--peer-runs", type=between(1, 99), help="another number of runs for Nomad and Kubernetes")
    add("--peers", type=some_of(PEERS), default=PEERS, help=f"some of {','.join(PEERS)}")
    add("--only", type=some_of(names), default=names, help=f"some of {','.join(names)}")
    add("--shrink", type=between(1, 100), default=1, metavar="N", help="divide all sizes by N, for a trial")
    add("--reuse", type=_earlier, default=[], metavar="FILE", help="an earlier results.json, for the peers left out")
    return made.parse_args()


def _earlier(path: str) -> list[Json]:
    try:
        return [{**run, "peer": run["peer"], "reused_from": path} for run in json.loads(Path(path).read_text())["runs"]]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise argparse.ArgumentTypeError(f"{path} is not the results.json of a comparison: {error!r}") from error


def _run(session: Session, name: str, scenario: Scenario, run: str, timeout: int) -> None:
    with session.recording(run) as result, session.scratch() as data:
        result.update(peer=name, scenario=asdict(scenario))
        server: AbstractContextManager[Peer]
        if name == "muster":
            server = session.muster.started(data, run)
        else:
            server = nomad.started(data) if name == "nomad" else kubernetes.started(data, scenario)
        with server as peer:
            steps.run(peer, scenario, timeout, result)


def _table(scenarios: Sequence[Scenario], runs: Sequence[Json]) -> str:
    lines = [["Work", *map(str.capitalize, PEERS), "Against the better peer", "Target"]]
    for scenario in scenarios:
        alike = [run for run in runs if run.get("scenario") == asdict(scenario)]
        for row in (row for row in ROWS if row.scenario == scenario.name):
            title = row.title.format(workloads=scenario.instances // scenario.replicas, **asdict(scenario))
            lines.append([title, *_cells(row, alike)])
    reused = sorted({run["peer"].capitalize() for run in runs if "reused_from" in run})
    return markdown(lines) + (f"\n\nFrom an earlier comparison: {', '.join(reused)}." if reused else "")


def _cells(row: Row, runs: Sequence[Json]) -> list[str]:
    cells, medians = [], {}
    for peer in PEERS:
        own = [run for run in runs if run["peer"] == peer]
        values = [value for run in own if (value := _at(run, row.path)) is not None]
        failed = sum("error" in run and _at(run, row.path) is None for run in own)
        if values:
            medians[peer] = statistics.median(values)
            cells.append(figure(medians[peer], row.unit) + (f" ({failed} failed)" if failed else ""))
        else:
            cells.append("failed" if failed else "" if own else "not run")
    rivals = [medians[peer] for peer in RIVALS if peer in medians]
    if not (rivals and "muster" in medians and row.unit):
        return [*cells, "", f"{row.target}x" if row.target else ""]
    ratio = medians["muster"] / max(rivals) if row.unit == "/s" else min(rivals) / medians["muster"]
    verdict = f"{row.target}x: {'met' if ratio >= row.target else 'missed'}" if row.target else ""
    return [*cells, figure(ratio, "x"), verdict]


def _at(run: Json, path: str) -> float | None:
    *parents, last = path.split(".")
    for key in parents:
        run = run.get(key, {})
    return run.get(last)
