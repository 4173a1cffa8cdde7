"""Sampling and shedding reduce the volume, say by how much, and leave the other spans right."""

import signal
from collections import Counter
from contextlib import contextmanager

import pytest

from lab.clock import sleep_ms
from lab.messages import Request
from lab.nginx import STATUSES

WEIGHT = "throughline.sampling.weight"
LOW_BITS = 1 << 56


def request_at(target, share):
    """With a trace id whose low 56 bits are that share of their range. The others are random."""
    return Request(target, trace_id=f"{Request().trace_id[:18]}{int(share * LOW_BITS):014x}")


def test_sampling_decides_by_trace_id_and_its_weights_keep_counts_true(serve):
    stage = serve("h2").trace("--sample", "0.1", "--keep-slower-than", "2s")
    shares = [(n + 0.5) / 100 for n in range(100)]
    requests = {
        (status, share): request_at(f"/status/{status}", share)
        for status in (200, 404, 503)
        for share in shares
    }
    client = stage.client()
    for request in requests.values():
        client.fetch(request)
    kept = {r.trace_id for (status, share), r in requests.items() if share >= 0.9 or status == 503}
    capture = stage.agent.stop(after_spans=len(kept))

    assert capture.requests.keys() == kept
    assert capture.counts["requests_sampled_out"] == len(requests) - len(kept)
    weighted = Counter()
    for span in capture.spans:
        weighted[span.status] += span.attributes.get(WEIGHT, 1)
    logged = Counter(entry.status for entry in stage.nginx.access_log(len(requests)))
    assert dict(weighted) == pytest.approx(dict(logged))


def test_slow_requests_are_kept_whatever_their_id_and_count_once(serve):
    stage = serve("https").trace("--sample", "0.1", "--keep-slower-than", "300ms")
    client = stage.client()
    client.fetch(request_at("/hello", 0.5))
    slow = [client.fetch(request_at("/work?sleep_ms=350", share)) for share in (0.01, 0.99)]
    capture = stage.agent.stop(after_spans=len(slow))

    assert {span.trace_id: span.attributes.get(WEIGHT) for span in capture.spans} == {
        response.trace_id: None for response in slow
    }


@contextmanager
def starved(agent):
    agent.process.signal_all(signal.SIGSTOP)
    yield
    agent.process.signal_all(signal.SIGCONT)
    sleep_ms(300)  # Lets it drain the ring.


def assert_shed_and_counted(stage, by_connection):
    """No span is wrong, a new connection is traced, and the count is of those that lack a span."""
    afterwards = stage.client().fetch()
    capture = stage.agent.stop()

    truth = {r.trace_id: r for responses in [*by_connection, [afterwards]] for r in responses}
    for trace_id, span in capture.requests.items():
        assert (span.path, span.status) == (truth[trace_id].request.path, truth[trace_id].status)
    assert afterwards.trace_id in capture.requests
    incomplete = sum(any(r.trace_id not in capture.requests for r in one) for one in by_connection)
    assert capture.counts["connections_shed"] == incomplete > 0, str(capture.counts)
    return capture


@pytest.mark.parametrize("protocol", ["https", "h2", "http"])
def test_a_starved_agent_sheds_whole_connections_and_loses_no_event(serve, protocol):
    stage = serve(protocol).trace("--ring-size", "256K")
    clients = [stage.client() for _ in range(20)]
    by_connection = [[client.fetch()] for client in clients]
    assert stage.agent.wait_for_spans(len(clients))
    with starved(stage.agent):
        for status in STATUSES * 5:
            for client, responses in zip(clients, by_connection, strict=True):
                responses.append(client.fetch(Request(f"/status/{status}")))

    assert assert_shed_and_counted(stage, by_connection).counts["events_lost"] == 0


def test_connections_that_arrive_at_a_starved_agent_are_shed_and_counted(serve):
    stage = serve("http").trace("--ring-size", "64K")
    with starved(stage.agent):
        clients = (stage.client() for _ in range(100))
        by_connection = [[c.fetch(Request(f"/status/{s}")) for s in STATUSES[:3]] for c in clients]

    assert_shed_and_counted(stage, by_connection)


def test_after_lost_events_an_http2_connection_reports_nothing_from_a_stale_table(serve):
    """Each batch moves every entry of the table, so a stale index would give another's value."""
    stage = serve("h2").trace("--ring-size", "64K")
    client = stage.client()

    def batch(name, body=b""):
        requests = (
            Request(f"/{name}?status={s}", "POST", [("X-Request-ID", f"{name}-{s}")], body)
            for s in STATUSES
        )
        return client.send(*requests)

    streams = batch("before")
    client.ping()
    with starved(stage.agent):
        stage.nginx.pause()
        streams += batch("during", bytes(12_000))
        stage.nginx.resume()
        client.ping()
    for _ in range(2):
        streams += batch("during") + batch("before")
    truth = {stream.id: client.receive(stream) for stream in streams}
    capture = stage.agent.stop()

    assert capture.counts["events_lost"] > 0, str(capture.counts)
    assert capture.spans
    for span in capture.spans:
        response = truth[span.attributes["throughline.http2.stream_id"]]
        request = response.request
        known = [
            (span.path, request.path),
            (span.status, response.status),
            (span.attributes.get("throughline.request_id"), dict(request.headers)["X-Request-ID"]),
            (span.parent_id, request.parent_id),
        ]
        assert all(reported in (true, None) for reported, true in known), known
        if any(reported is None for reported, _ in known):
            assert "throughline.gaps" in span.attributes
