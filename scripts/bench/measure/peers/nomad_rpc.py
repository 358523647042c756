"""Go's net/rpc over MessagePack, as a Nomad client speaks it: a header and a body each way."""

import struct
from typing import Any

from ..timing import Failed
from ..wire import Connection, Reply


def request(method: str, **body: object) -> bytes:
    return _pack({"ServiceMethod": method, "Seq": 0}) + _pack({"Region": "global", **body})


def _pack(value: object) -> bytes:
    if isinstance(value, bool):
        return b"\xc3" if value else b"\xc2"
    if isinstance(value, int):
        return bytes([value]) if 0 <= value < 128 else struct.pack(">Bi", 0xD2, value)
    if isinstance(value, str):
        data = value.encode()
        return (bytes([0xA0 + len(data)]) if len(data) < 32 else struct.pack(">BH", 0xDA, len(data))) + data
    if isinstance(value, list):
        return struct.pack(">BH", 0xDC, len(value)) + b"".join(map(_pack, value))
    if isinstance(value, dict):
        return struct.pack(">BH", 0xDE, len(value)) + b"".join(_pack(k) + _pack(v) for k, v in value.items())
    raise TypeError(f"cannot pack {value!r}")


class NomadRpc(Connection):
    def __init__(self, address: str) -> None:
        super().__init__(address)
        self.send(b"\x01")  # Plain RPC, not multiplexed.

    def receive(self) -> Reply:
        error = self._unpack()[b"Error"]
        self._unpack()
        return Reply(500 if error else 200, error)

    def _unsigned(self, width: int) -> int:
        return int.from_bytes(self.read(width), "big")

    def _unpack(self) -> Any:
        tag = self.read(1)[0]
        if 0xA0 <= tag < 0xC0:
            return self.read(tag - 0xA0)
        if tag < 0x80 or tag >= 0xE0:
            return tag if tag < 0x80 else tag - 256
        if tag < 0x90 or tag in (0xDE, 0xDF):
            count = tag - 0x80 if tag < 0x90 else self._unsigned(2 << tag - 0xDE)
            return {self._unpack(): self._unpack() for _ in range(count)}
        if tag < 0xA0 or tag in (0xDC, 0xDD):
            count = tag - 0x90 if tag < 0xA0 else self._unsigned(2 << tag - 0xDC)
            return [self._unpack() for _ in range(count)]
        if tag in (0xC0, 0xC2, 0xC3):
            return None if tag == 0xC0 else tag == 0xC3
        if 0xCC <= tag <= 0xD3:
            return int.from_bytes(self.read(1 << (tag & 3)), "big", signed=tag >= 0xD0)
        if 0xD9 <= tag <= 0xDB:
            return self.read(self._unsigned(1 << tag - 0xD9))
        raise Failed(f"unexpected MessagePack tag {tag:#x}")
