"""Where TLS cannot be read, the agent says so, and reports what TCP shows of each connection."""

from contextlib import closing
from functools import partial
from statistics import median

import pytest

from lab import paths
from lab.clock import wait_for
from lab.messages import Request
from lab.process import run
from lab.servers.applications import Go, Java
from lab.servers.proxies import Envoy
from lab.spans import INTERNAL
from tests.live.checks import about, tolerance_ms
from tests.live.servers.checks import ROUND_TRIP_MS
from tests.live.servers.traffic import while_stopped

TRIALS = 3
REASONS = {Envoy: "is stripped", Go: "is a Go program", Java: "is a Java program"}


def prompt(_lab, _server, connection):
    connection.connect().send_hello()
    return 0


def late_accept(lab, server, connection):
    return while_stopped(lab, server, connection, lambda: connection.connect().send_hello())


def late_read(lab, server, connection):
    connection.connect()
    wait_for("the server to accept", lambda: server.has_accepted(connection.port))
    return while_stopped(lab, server, connection, connection.send_hello)


QUEUES = {late_accept: "phase.accept_queue", late_read: "phase.socket_queue"}


def visit(lab, server, opening):
    """Makes one request on a new connection. Returns its port, and how long it had to wait."""
    with closing(lab.connection(port=server.port)) as connection:
        waited_ms = opening(lab, server, connection)
        connection.finish_handshake()
        connection.fetch()
        return connection.port, waited_ms


@pytest.mark.parametrize("kind", REASONS)
def test_each_connection_has_its_handshake_queues_and_round_trip(lab, kind):
    server = lab.server(kind)
    agent = lab.agent("--pid", server.pid)
    lab.link.shape(ROUND_TRIP_MS)
    with lab.punctual(server):
        visits = {
            opening: [visit(lab, server, opening) for _ in range(TRIALS)]
            for opening in (prompt, *QUEUES)
        }
    capture = agent.stop(after_spans=3 * TRIALS)

    assert REASONS[kind] in agent.process.stderr
    assert {(span.name, span.kind) for span in capture.spans} == {("connection", INTERNAL)}
    assert len(capture.spans) == capture.counts["connections_unreadable"] == 3 * TRIALS
    by_port = {span.attributes["client.port"]: span.attributes for span in capture.spans}

    def median_ms(opening, name):
        key = f"throughline.{name}_ns"
        return median(by_port[port].get(key, 0) for port, _ in visits[opening]) / 1e6

    assert median_ms(prompt, "tcp.min_rtt") == about(ROUND_TRIP_MS)
    assert median_ms(prompt, "phase.tcp_handshake") == about(ROUND_TRIP_MS)
    for opening, delayed_queue in QUEUES.items():
        waited_ms = median(waited_ms for _, waited_ms in visits[opening])
        for queue in QUEUES.values():
            growth_ms = median_ms(opening, queue) - median_ms(prompt, queue)
            expected_ms = waited_ms if queue == delayed_queue else 0
            assert growth_ms == pytest.approx(expected_ms, abs=tolerance_ms(waited_ms)), queue


def test_a_later_requests_wait_is_the_connections_longest(lab):
    server = lab.server(Go)
    agent = lab.agent("--pid", server.pid)
    lab.link.shape(ROUND_TRIP_MS)
    request = Request()
    with lab.punctual(server), closing(lab.connection(port=server.port)) as connection:
        connection.open().fetch()
        send = partial(connection.send, request.encode())
        waited_ms = while_stopped(lab, server, connection, send)
        connection.receive(request)
        connection.fetch()
    (span,) = agent.stop(after_spans=1).spans

    assert span.attributes["throughline.tcp.longest_unread_ns"] / 1e6 == about(waited_ms)


@pytest.mark.parametrize("kind", REASONS)
def test_doctor_says_why_and_what_to_do(lab, kind):
    server = lab.server(kind)
    report = run(*lab.network.server.command(paths.AGENT, "doctor", "--pid", server.pid))

    assert REASONS[kind] in report
    assert ("--tls-symbols" if kind is Envoy else "--no-tls") in report
