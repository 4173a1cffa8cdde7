"""Traffic for the servers of lab.servers, and comparisons with their own logs."""

from functools import partial
from itertools import cycle, islice
from statistics import median

import pytest

from lab.client import fetch_together
from lab.clock import now_ms
from lab.link import Direction
from lab.messages import Request
from lab.network import DIRECT
from lab.nginx import STATUSES
from lab.servers.applications import Node
from lab.servers.clients import fetch_as_streams
from lab.servers.proxies import RELEASE_BY_OPENSSL
from lab.servers.server import Served
from lab.spans import SERVER
from tests.live.checks import about, assert_one_span_each, median_groups, tolerance_ms

AT_ONCE = 32
ROUNDS = 8
TRIALS = 5
ROUND_TRIP_MS = 20
DELAY_MS = 150
DOWNLOAD_BYTES = 300_000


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


def assert_spans_are_the_log(agent, server, expected):
    """The client, the server's log and the agent tell the same story. Returns the capture."""
    log = server.access_log(at_least=len(expected))
    assert sorted(log) == sorted(expected)

    capture = agent.stop(after_spans=len(log))
    traced = [Served(s.trace_id, s.path, s.status) for s in capture.spans if s.kind == SERVER]
    assert len(capture.spans) == len(traced) == len(log), str(capture.counts)
    assert set(traced) == set(log), str(capture.counts)
    troubles = ("events_lost", "malformed", "requests_dropped", "requests_aborted")
    assert {key: capture.counts[key] for key in troubles} == dict.fromkeys(troubles, 0)
    return capture


def assert_own_calls_are_no_requests(lab, nginx, load):
    """node calls nginx over TLS for each request, in the same trace, while it serves others."""
    server = lab.server(Node)
    agent = lab.agent("--pid", server.pid)
    served = load(lab, server, f"&call={nginx.port}")

    calls = nginx.access_log(at_least=len(served))
    assert sorted(call.trace_id for call in calls) == sorted(s.trace_id for s in served)
    assert_spans_are_the_log(agent, server, served)


def assert_totals_are_the_clients(budgets, responses):
    client_ms = median(response.total_ms for response in responses)
    error_ms = median(budgets[r.trace_id].total_ms - r.total_ms for r in responses)
    assert abs(error_ms) <= tolerance_ms(client_ms), (client_ms, budgets[responses[-1].trace_id])


def assert_only_growth(budgets, prompt, delayed, group, delay_ms):
    """From the prompt responses to the delayed ones, that group alone grows, by the delay."""
    before, after = (median_groups([budgets[r.trace_id] for r in rs]) for rs in (prompt, delayed))
    growth = {name: after[name] - before[name] for name in after}
    assert growth.pop(group) == about(delay_ms), growth
    assert growth == pytest.approx(dict.fromkeys(growth, 0), abs=tolerance_ms(delay_ms))


def assert_delay_is_application_time(lab, agent, server, tls):
    def fetch(sleep_ms):
        connection = lab.connection(port=server.port, tls=tls)
        return connection.open().fetch(Request(f"/?sleep_ms={sleep_ms}"))

    lab.link.shape(ROUND_TRIP_MS)
    with lab.punctual(server):
        prompt, delayed = ([fetch(ms) for _ in range(TRIALS)] for ms in (0, DELAY_MS))
    budgets = agent.stop(after_spans=2 * TRIALS).budgets

    assert_only_growth(budgets, prompt, delayed, "application", DELAY_MS)
    assert_totals_are_the_clients(budgets, prompt)
    assert_totals_are_the_clients(budgets, delayed)


def assert_download_lasts_until_delivery(lab, agent, server, tls, query=""):
    lab.link.shape(ROUND_TRIP_MS, megabits_per_s=40)
    connection = lab.connection(port=server.port, tls=tls).open()
    target = f"/photo?status=201&bytes={DOWNLOAD_BYTES}{query}"
    with lab.punctual(server):
        responses = [connection.fetch(Request(target)) for _ in range(TRIALS)]
    capture = agent.stop(after_spans=TRIALS)

    assert_one_span_each(capture, responses)
    sizes = [span.attributes["http.response.body.size"] for span in capture.spans]
    assert sizes == [len(response.body) for response in responses] == [DOWNLOAD_BYTES] * TRIALS
    assert_totals_are_the_clients(capture.budgets, responses)


def while_stopped(lab, server, connection, send):
    """Has what `send` sends wait for the server. Returns how long, by the link's own log."""
    server.pause()
    since_ms = now_ms()
    send()
    data = lab.link.first(Direction.UP, since_ms, connection.port, lambda s: s.has_data)
    return server.resume(data.left_ms + DELAY_MS) - data.left_ms
