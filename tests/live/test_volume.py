"""Under load nothing is lost, and the traffic never depends on the agent."""

import signal
from itertools import cycle, islice

from lab import host
from lab.client import fetch_together
from lab.messages import Request
from lab.network import DIRECT, DIRECT_V6
from lab.nginx import STATUSES, Settings
from tests.live.checks import assert_nothing_lost, assert_one_span_each

# Emulation serves a few hundred requests a second.
MANY, THOUSAND = (2000, 200) if host.is_emulated() else (100_000, 1000)


def open_connections(lab, count):
    ways = cycle([(DIRECT, "1.3"), (DIRECT, "1.2"), (DIRECT_V6, "1.3")])
    return [lab.connection(address, tls=tls).open() for address, tls in islice(ways, count)]


def load(connections, count):
    """Keeps every connection busy. Neighbouring requests differ in status, so mix-ups show."""
    requests = (Request(f"/status/{status}") for status in islice(cycle(STATUSES), count))
    responses = []
    while batch := list(islice(requests, len(connections))):
        responses += fetch_together(connections, batch)
    return responses


def test_many_requests_over_64_connections_give_as_many_spans(lab):
    nginx = lab.nginx(Settings(workers=2, access_log=False)).start()
    agent = lab.agent("--pid", nginx.pid)
    responses = load(open_connections(lab, 64), MANY)
    capture = agent.stop(after_spans=MANY)

    assert nginx.requests_served() == len(capture.spans) == MANY, capture.counts
    assert len({span.span_id for span in capture.spans}) == MANY
    assert_one_span_each(capture, responses)
    assert_nothing_lost(capture)


def test_a_full_ring_is_counted_and_gives_no_wrong_span(lab, nginx):
    agent = lab.agent("--pid", nginx.pid, "--ring-size", "64K")
    responses = []
    for _ in range(5):
        connections = open_connections(lab, 8)
        agent.process.signal_all(signal.SIGSTOP)
        # Connections are shed only between requests, so one long request can still overflow it.
        responses.append(connections[0].fetch(Request("/upload", "POST", body=bytes(200_000))))
        responses += load(connections, THOUSAND)
        agent.process.signal_all(signal.SIGCONT)
        responses += load(connections, THOUSAND // 5)
    agent.wait_for_spans(len(responses), timeout_s=1)  # Lets it drain the ring.
    afterwards = [connection.fetch() for connection in open_connections(lab, 8)]
    capture = agent.stop()

    assert capture.counts["events_lost"] > 0
    assert len(capture.spans) < len(responses)
    truth = {response.trace_id: response for response in responses + afterwards}
    for trace_id, span in capture.requests.items():
        assert span.path == truth[trace_id].request.path
        assert span.status in (truth[trace_id].status, None)
    assert {response.trace_id for response in afterwards} <= capture.requests.keys()


def test_killing_the_agent_under_load_leaves_the_traffic_unharmed(lab, nginx, agent):
    connections = open_connections(lab, 16)
    responses = load(connections, 2 * THOUSAND)
    assert agent.wait_for_spans(THOUSAND)

    in_flight = [Request(f"/status/{STATUSES[0]}") for _ in connections]
    for connection, request in zip(connections, in_flight, strict=True):
        connection.send(request.encode())
    agent.kill()
    responses += [c.receive(request) for c, request in zip(connections, in_flight, strict=True)]
    responses += load(connections + open_connections(lab, 16), 2 * THOUSAND)

    assert all(response.request.path == f"/status/{response.status}" for response in responses)
    log = nginx.access_log(at_least=len(responses))
    assert len(log) == len(responses)
    assert {entry.worker for entry in log} == set(nginx.workers)


def test_an_agent_starts_cleanly_after_one_was_killed(lab, nginx, agent):
    agent.kill()
    successor = lab.agent("--pid", nginx.pid)
    responses = load(open_connections(lab, 2), 10)
    capture = successor.stop(after_spans=len(responses))

    assert_one_span_each(capture, responses)
    assert_nothing_lost(capture)
