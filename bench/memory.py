"""The agent's memory with many connections open, and again after ten times the requests."""

import os
import resource
import sys

from bench.footprint import Footprint, footprint
from lab.client import Connection, fetch_together
from lab.clock import sleep_ms
from lab.errors import LabError
from lab.messages import Request
from lab.network import DIRECT
from lab.nginx import Settings
from lab.testbed import Testbed

GOAL_MB = 32

_REQUESTS_EACH = (2, 20)
_IN_FLIGHT = 100
_SPARE_FILES = 1000
_SETTLE_MS = 1000
_MB = 1e6


def measure(lab: Testbed, count: int) -> dict[int, Footprint]:
    """Returns the footprint by the number of requests made so far."""
    open_files = count + count // 10 + _SPARE_FILES  # nginx sheds idle clients near its limit.
    if resource.getrlimit(resource.RLIMIT_NOFILE)[0] < open_files:
        raise LabError(f"{count} connections need `ulimit -Hn {open_files}`")

    with lab.scope():
        nginx = lab.nginx(Settings(access_log=False, open_files=open_files)).start()
        agent = lab.agent("--pid", nginx.pid, "--output", os.devnull, to_file=False)
        print(f"opening {count:,} connections", file=sys.stderr)
        connections = _open(lab, count)

        footprints = {}
        for each in range(1, max(_REQUESTS_EACH) + 1):
            _request_on_each(connections)
            if each in _REQUESTS_EACH:
                sleep_ms(_SETTLE_MS)
                footprints[each * count] = footprint(agent.process.pid, sockets=count)

        counts = agent.stop().counts
        if counts["spans"] != max(footprints) or counts["events_lost"]:
            raise LabError(f"the agent did not trace all {max(footprints)} requests: {counts}")
        return footprints


def _open(lab: Testbed, count: int) -> list[Connection]:
    """In batches, so that nginx works on one handshake while the client works on another."""
    connections: list[Connection] = []
    while (start := len(connections)) < count:
        for _ in range(min(_IN_FLIGHT, count - start)):
            connections.append(lab.connection(DIRECT).connect())
            connections[-1].send_hello()
        for connection in connections[start:]:
            connection.finish_handshake()
    return connections


def _request_on_each(connections: list[Connection]) -> None:
    for start in range(0, len(connections), _IN_FLIGHT):
        batch = connections[start : start + _IN_FLIGHT]
        fetch_together(batch, [Request() for _ in batch])


def show(footprints: dict[int, Footprint], count: int) -> None:
    print(f"\nThe agent's memory in MB, with {count:,} connections open.\n")
    titles = ("requests", "resident", "BPF maps", "sum", "ring")
    print("".join(f"{title:>12}" for title in titles))
    for requests, held in footprints.items():
        sizes = (held.resident, held.maps, held.without_ring, held.ring)
        print(f"{requests:>12,}" + "".join(f"{size / _MB:>12.1f}" for size in sizes))

    first_mb, last_mb = (held.without_ring / _MB for held in footprints.values())
    verdict = "met" if max(first_mb, last_mb) <= GOAL_MB else "MISSED"
    print(f"\nGoal: a sum of at most {GOAL_MB} MB, {verdict}.")
    print(f"Ten times the requests changed it by {last_mb - first_mb:+.2f} MB.")
