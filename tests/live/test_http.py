"""Each shape of HTTP/1.1 exchange gives one span, which agrees with nginx's access log."""

import pytest

from lab.client import fetch_together
from lab.messages import USER_AGENT, Request
from lab.network import DIRECT, DIRECT_V6, SHAPED, SHAPED_V6
from lab.nginx import STATUSES, Settings
from lab.tls import HOST
from tests.live.checks import assert_nothing_lost, assert_one_span_each

# A parser that takes a body for a head would make a span of this.
DECOY = Request("/decoy").encode() + b"HTTP/1.1 500 Decoy\r\nContent-Length: 0\r\n\r\n"

SHAPES = {
    "chunked response": Request("/feed?bytes=100000&chunked=1"),
    "empty chunked response": Request("/feed?chunked=1"),
    "chunked request": Request("/photos", "POST", body=bytes(100_000), chunked=True),
    "chunked both ways": Request("/echo?echo=1&chunked=1", "PUT", body=DECOY * 99, chunked=True),
    "bodies that look like heads": Request("/echo?echo=1", "POST", body=DECOY * 99),
    "HEAD": Request("/feed?bytes=5000", "HEAD"),
    "204": Request("/cart?status=204", "DELETE"),
    "304 with a length": Request("/feed?status=304&bytes=5000"),
    "500": Request("/feed?status=500&bytes=10"),
    "small upload": Request("/orders?status=201", "POST", body=b"{}"),
    "large upload": Request("/photos", "POST", body=bytes(20_000_000)),
    "large proxied download": Request("/feed?bytes=20000000"),
}


def assert_traced(nginx, agent, responses):
    """The spans say what the client saw and what nginx logged. Returns the capture."""
    capture = agent.stop(after_spans=len(responses))
    assert_one_span_each(capture, responses)
    assert_nothing_lost(capture)

    log = nginx.access_log(at_least=len(responses))
    assert {entry.trace_id: (entry.path, entry.status, entry.worker) for entry in log} == {
        trace_id: (span.path, span.status, span.attributes["process.pid"])
        for trace_id, span in capture.requests.items()
    }
    for response in responses:
        attributes = capture.requests[response.trace_id].attributes
        assert attributes.get("http.request.body.size", 0) == len(response.request.body)
        assert attributes.get("http.response.body.size", 0) == len(response.body)
    return capture


@pytest.mark.parametrize("shape", SHAPES)
def test_an_exchange_gives_one_span_and_the_next_request_is_found(lab, nginx, agent, shape):
    connection = lab.connection(DIRECT).open()
    assert_traced(nginx, agent, [connection.fetch(SHAPES[shape]), connection.fetch()])


def test_each_request_on_a_kept_alive_connection_has_its_own_span(lab, nginx, agent, tls):
    connection = lab.connection(DIRECT, tls=tls).open()
    assert_traced(nginx, agent, [connection.fetch(Request(f"/status/{s}")) for s in STATUSES])


def test_pipelined_requests_are_matched_with_their_own_responses(lab, nginx, agent, tls):
    requests = [Request(f"/status/{status}") for status in STATUSES]
    requests[2:2] = [SHAPES[name] for name in ("HEAD", "small upload", "chunked response", "204")]
    connection = lab.connection(DIRECT, tls=tls).open()
    connection.send(b"".join(request.encode() for request in requests))
    assert_traced(nginx, agent, [connection.receive(request) for request in requests])


def test_100_continue_is_not_taken_for_the_response(lab, nginx, agent):
    request = Request("/photos?status=201", "POST", [("Expect", "100-continue")], bytes(50_000))
    head, body = request.parts()
    connection = lab.connection(DIRECT).open()
    connection.send(head)
    assert connection.receive(request).status == 100
    connection.send(body)
    assert_traced(nginx, agent, [connection.receive(request), connection.fetch()])


def test_a_100_mb_download_is_one_span_of_its_full_size(lab, nginx, agent):
    connection = lab.connection(DIRECT).open()
    download = connection.fetch(Request(nginx.add_file("film", 100_000_000)))
    assert_traced(nginx, agent, [download, connection.fetch()])


def test_a_connection_that_the_server_closes_still_gives_its_span(lab, nginx, agent, tls):
    lab.link.shape(round_trip_ms=10)
    responses = [
        lab.connection(address, tls=tls).open().fetch(Request(headers=[("Connection", "close")]))
        for address in (DIRECT, SHAPED) * 10
    ]
    assert_traced(nginx, agent, responses)


def test_every_worker_is_traced(lab):
    nginx = lab.nginx(Settings(workers=4)).start()
    agent = lab.agent("--pid", nginx.pid)
    connections = [lab.connection(DIRECT).open() for _ in range(64)]
    responses = fetch_together(connections, [Request() for _ in connections])

    capture = assert_traced(nginx, agent, responses)
    assert {span.attributes["process.pid"] for span in capture.spans} == set(nginx.workers)


@pytest.mark.parametrize(
    ("address", "family", "network"),
    [
        (SHAPED, "ipv4", "192.0.2.0/24"),
        (SHAPED_V6, "ipv6", "2001:db8:1::/48"),
        (DIRECT, "ipv4", "198.51.100.0/24"),
        (DIRECT_V6, "ipv6", "2001:db8:2::/48"),
    ],
)
def test_a_span_describes_its_request_and_its_client(lab, nginx, agent, address, family, network):
    request = Request("/v1/cart?bytes=10", headers=[("X-Request-ID", "order-17")])
    capture = assert_traced(nginx, agent, [lab.connection(address).open().fetch(request)])

    expected = {
        "server.address": HOST,
        "server.port": nginx.port,
        "user_agent.original": USER_AGENT,
        "network.type": family,
        "throughline.client.network": network,
        "throughline.request_id": "order-17",
    }
    (span,) = capture.spans
    assert {key: span.attributes.get(key) for key in expected} == expected


def test_a_deferred_accept_is_traced(lab, tls):
    nginx = lab.nginx(Settings(defer_accept=True)).start()
    agent = lab.agent("--pid", nginx.pid)
    connection = lab.connection(DIRECT, tls=tls).open()
    assert_traced(nginx, agent, [connection.fetch(), connection.fetch()])


def test_a_connection_older_than_the_agent_is_traced_from_its_next_request(lab, nginx, tls):
    connection = lab.connection(DIRECT, tls=tls).open()
    connection.fetch()
    agent = lab.agent("--pid", nginx.pid)
    responses = [connection.fetch(Request(f"/status/{status}")) for status in STATUSES]
    assert_one_span_each(agent.stop(after_spans=len(responses)), responses)
