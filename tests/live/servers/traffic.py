"""Traffic for the servers of lab.servers."""

from functools import partial
from itertools import cycle, islice

import pytest

from lab.client import fetch_together
from lab.clock import now_ms
from lab.link import Direction
from lab.messages import Request
from lab.network import DIRECT
from lab.nginx import STATUSES
from lab.servers.clients import fetch_as_streams
from lab.servers.proxies import RELEASE_BY_OPENSSL
from lab.servers.server import Served

AT_ONCE = 32
ROUNDS = 4
DELAY_MS = 150


def on_each_openssl(kind):
    return [
        pytest.param(partial(kind, openssl=version), id=f"{kind.__name__}-OpenSSL{version}")
        for version in RELEASE_BY_OPENSSL
    ]


def targets(count, query):
    """Neighbours differ in path, status and duration, so that they overtake, and mix-ups show."""
    statuses = enumerate(islice(cycle(STATUSES), count))
    return [f"/orders/{n}?status={status}&sleep_ms={n * 7 % 20}{query}" for n, status in statuses]


def load_connections(lab, server, query=""):
    """Keeps 32 connections busy, half of them on each version of TLS. Returns what they saw."""
    versions = ("1.2", "1.3") if server.site.certificate else (None,)
    connections = [
        lab.connection(DIRECT, server.port, tls).open() for tls in islice(cycle(versions), AT_ONCE)
    ]
    requests = map(Request, targets(AT_ONCE * ROUNDS, query))
    responses = []
    while batch := list(islice(requests, AT_ONCE)):
        responses += fetch_together(connections, batch)
    return [Served(r.trace_id, r.request.path, r.status) for r in responses]


def load_streams(lab, server, query=""):
    """Keeps 32 streams busy on each of two HTTP/2 connections in turn. Returns what they asked."""
    asked = []
    for _ in range(2):
        batch = targets(AT_ONCE * ROUNDS // 2, query)
        trace_id = fetch_as_streams(lab.network.client, server, batch, AT_ONCE)
        paths = (target.partition("?")[0] for target in batch)
        asked += [Served(trace_id, *pair) for pair in zip(paths, cycle(STATUSES))]
    return asked


def while_stopped(lab, server, connection, send):
    """Has what `send` sends wait for the server. Returns how long, by the link's own log."""
    server.pause()
    since_ms = now_ms()
    send()
    data = lab.link.first(Direction.UP, since_ms, connection.port, lambda s: s.has_data)
    return server.resume(data.left_ms + DELAY_MS) - data.left_ms
