#!/usr/bin/env python3
"""Keeps HAProxy's servers equal to the lists that `muster endpoints api --watch -o json` prints."""

import json
import os
import socket
import sys

SLOTS = 32
Address = tuple[str, int]


def tell(*commands: str) -> None:
    with socket.socket(socket.AF_UNIX) as haproxy:
        haproxy.connect(os.environ.get("API_SOCKET", "/tmp/api-haproxy.sock"))
        haproxy.sendall((";".join(commands) + "\n").encode())
        haproxy.makefile().read()


def main() -> None:
    free = [f"api/slot{number}" for number in range(1, SLOTS + 1)]
    used: dict[Address, str] = {}
    tell(*(f"set server {slot} state maint" for slot in free))
    for line in sys.stdin:
        ready = {(socket.gethostbyname(each["host"]), int(each["port"])) for each in json.loads(line)["items"]}
        # The new ones come first, so that there is always a server.
        for host, port in sorted(ready - used.keys())[: len(free)]:
            slot = used[host, port] = free.pop(0)
            tell(f"set server {slot} addr {host} port {port}", f"set server {slot} state ready")
        for address in used.keys() - ready:
            free.append(used.pop(address))
            tell(f"set server {free[-1]} state maint")
        print(f"{len(used)} servers", flush=True)


if __name__ == "__main__":
    main()
