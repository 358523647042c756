"""The work, which is the same for every peer: its names, regions and sizes."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

Json = dict[str, Any]

REGIONS = 10
TARGET_BYTES = 1024
# CPU is in millicores, or for Nomad in MHz.
TARGET_CPU, TARGET_MIB = 64_000, 262_144
INSTANCE_CPU, INSTANCE_MIB = 100, 128
SLOTS = TARGET_CPU // INSTANCE_CPU
CONNECTIONS = 64


@dataclass(frozen=True)
class Scenario:
    """What one fresh start of a peer is given to do. Without instances, it only registers the targets."""

    name: str
    targets: int
    instances: int = 0
    replicas: int = 1
    failover: bool = False

    def shrunk(self, divisor: int) -> "Scenario":
        def part(size: int) -> int:
            return max(100, size // divisor // 100 * 100) if size else 0

        return Scenario(self.name, part(self.targets), part(self.instances), self.replicas, self.failover)


def target_name(index: int) -> str:
    return f"target-{index:06}"


def workload_name(index: int) -> str:
    return f"work-{index:06}"


def number(name: str) -> int:
    """The index in 'target-000012', 'work-000012' or 'work-000012-x7k2p'."""
    return int(name.split("-")[1])


def region(index: int) -> str:
    return f"region-{index % REGIONS}"


def goes_down(index: int) -> bool:
    """One target in ten, in every region."""
    return index // REGIONS % 10 == 0


def to_json(value: Json) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()


def padded(build: Callable[[str], Json], encode: Callable[[Json], bytes] = to_json) -> bytes:
    """encode(build(padding)), with the padding that brings it to about TARGET_BYTES."""
    return encode(build("x" * max(0, TARGET_BYTES - len(encode(build(""))))))
