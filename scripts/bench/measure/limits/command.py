"""Measures Muster alone, each trial from a fresh start, and prints each figure beside its target."""

import argparse

from .. import work
from ..session import Session, between, parser, some_of
from ..tables import markdown
from ..wire import LOOPBACK
from .applications import applications
from .cli import cli
from .overload import overload
from .pace import idle, latency, restart
from .size import size
from .soak import soak
from .takeover import takeover
from .trial import Finding, Trial
from .what_if import what_if

TRIALS = {
    trial.__name__.replace("_", "-"): trial
    for trial in (latency, idle, restart, cli, applications, what_if, size, overload, soak, takeover)
}


def main() -> int:
    options = _options()
    findings = [Finding("What", "Measured", "Target")]
    with Session("limits", options) as session:
        for name in options.only:
            with session.recording(name) as result, session.scratch() as data:
                result["findings"] = TRIALS[name](Trial(name, session.muster, data, options, result))
            findings += [Finding(name, "failed")] if "error" in result else result["findings"]
        return session.finish(markdown(findings))


def _options() -> argparse.Namespace:
    made = parser(__doc__)
    made.add_argument("--only", type=some_of(TRIALS), help=f"some of {','.join(TRIALS)}")
    made.add_argument(
        "--database", metavar="URL", help="an empty PostgreSQL database, without which takeover is left out"
    )
    for name, default, least, most, meaning in (
        ("--clusters", 10_000, 100, 200_000, "for every trial but applications and size"),
        ("--instances", 100_000, 100, 2_000_000, "for restart, what-if and takeover; a multiple of 100"),
        ("--applications", 1000, 1, 10_000, "for applications: how many, of 10 parts each"),
        ("--most-clusters", 100_000, 100, 500_000, "for size"),
        ("--most-instances", 1_000_000, 1000, 5_000_000, "for size; a multiple of 1000"),
        ("--operations", 300, 1, 10_000, "for size: how many of each kind are timed"),
        ("--rate", 100, 1, 10_000, "requests a second, for latency and soak"),
        ("--warm-up", 30, 1, 600, "seconds before latency and idle are measured"),
        ("--seconds", 60, 1, 600, "the length of latency, idle and overload"),
        ("--minutes", 15, 1, 1440, "the length of the soak"),
        ("--events-keep", 100_000, 1000, 10_000_000, "the setting events.keep, for overload and soak"),
    ):
        text = f"{meaning} (default: {default})"
        made.add_argument(name, type=between(least, most), default=default, metavar="N", help=text)
    options = made.parse_args()
    if options.only is None:
        options.only = [name for name in TRIALS if options.database or name != "takeover"]
    if "takeover" in options.only and f"@{LOOPBACK}:" not in (options.database or ""):
        made.error(f"takeover needs --database postgresql://USER:PASSWORD@{LOOPBACK}:PORT/NAME")
    if options.instances % 100 or options.most_instances % 1000:
        made.error("--instances must be a multiple of 100, and --most-instances of 1000")
    for name, instances, clusters in (
        ("restart", options.instances, options.clusters),
        ("what-if", options.instances, options.clusters),
        ("size", options.most_instances, options.most_clusters),
    ):
        if name in options.only and instances > clusters * work.SLOTS // 2:
            made.error(f"{name}: {instances} instances are more than {work.SLOTS // 2} for each of {clusters} clusters")
    return options
