#!/usr/bin/env python3
"""Acts as an `external` cluster: registers, sends heartbeats, and reports on the instances that it is given.

It runs nothing. A real one would start and stop its work in `settle`.
"""

import argparse
import os
import sys
import time
from contextlib import closing, suppress

from bridge import Bridge, Json, Refused

NAMESPACE = "default"
BEAT_SECONDS = 3
SPEC: Json = {"provider": "external", "capacity": {"cpu": 8, "memory": "16Gi"}, "heartbeat": f"{5 * BEAT_SECONDS}s"}


def settle(bridge: Bridge, instance: Json) -> None:
    """Safe to repeat. The uid keeps a late report from counting for a later instance of the same name."""
    metadata, phase = instance["metadata"], instance["status"]["phase"]
    if phase in ("Scheduled", "Starting"):
        report = {"phase": "Running", "ready": True}
    elif phase in ("Stopping", "Lost"):
        report = {"phase": "Stopped"}
    else:
        return
    bridge.ask(
        "reportInstance", {**report, "uid": metadata["uid"]}, namespace=metadata["namespace"], name=metadata["name"]
    )
    print(metadata["name"], "is", report["phase"], flush=True)


def look_at(bridge: Bridge, cluster: str, namespace: str, name: str) -> None:
    try:
        instance = bridge.ask("getInstance", namespace=namespace, name=name)
        if (instance["spec"]["clusterNamespace"], instance["spec"]["cluster"]) == (NAMESPACE, cluster):
            settle(bridge, instance)
    except Refused as refusal:
        # It went, or changed, in the meantime. An event will tell.
        if refusal.code not in ("NotFound", "Conflict"):
            raise


def catch_up(bridge: Bridge, cluster: str) -> int:
    """Settles all of the cluster's instances. Gives the revision after which to follow events."""
    page = bridge.ask("listInstances", cluster=cluster)
    revision: int = page["revision"]
    while True:
        for instance in page["items"]:
            look_at(bridge, cluster, instance["metadata"]["namespace"], instance["metadata"]["name"])
        if "next" not in page:
            return revision
        page = bridge.ask("listInstances", cluster=cluster, cursor=page["next"])


def serve(bridge: Bridge, cluster: str) -> None:
    bridge.ask("putCluster", {"spec": SPEC}, namespace=NAMESPACE, name=cluster)
    bridge.follow(kind="Instance", after=str(catch_up(bridge, cluster)))
    print("Serving as cluster", cluster, flush=True)
    while True:
        bridge.ask("reportCluster", {"health": "Ready"}, namespace=NAMESPACE, name=cluster)
        due = time.monotonic() + BEAT_SECONDS
        while (left := due - time.monotonic()) > 0:
            event = bridge.next_event(left)
            if event and event["data"].get("cluster") == cluster:
                look_at(bridge, cluster, event["namespace"], event["name"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="The token is read from MUSTER_TOKEN.")
    parser.add_argument("address", help="HOST:PORT of the bridge")
    parser.add_argument("cluster", help="the name to register")
    arguments = parser.parse_args()
    token = os.environ.get("MUSTER_TOKEN") or sys.exit("Set MUSTER_TOKEN.")
    while True:
        try:
            with closing(Bridge(arguments.address, token)) as bridge:
                serve(bridge, arguments.cluster)
        except (OSError, Refused) as failure:
            if isinstance(failure, Refused) and failure.status not in (410, 429, 503):
                sys.exit(str(failure))
            print("Connecting again:", failure, file=sys.stderr, flush=True)
            time.sleep(1)


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):
        main()
