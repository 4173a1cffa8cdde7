"""Garbage and clients that leave are counted, and never give a wrong span."""

import random
from contextlib import suppress

import pytest

from lab.clock import sleep_ms
from lab.messages import Request
from lab.network import DIRECT
from tests.live.checks import assert_one_span_each

CLIENTS = 5
TLS_HANDSHAKE_RECORD = b"\x16\x03\x01\x00\x40"


def noise(seed, size):
    return b"\x00" + random.Random(seed).randbytes(size - 1)


def wait_to_be_dismissed(connection):
    with suppress(ConnectionResetError):
        while connection.tcp.recv(4096):
            pass
    connection.close()


def stop_after_a_good_request(lab, agent, other_spans=0):
    """Returns the capture and that request, whose span shows that the agent has caught up."""
    response = lab.connection(DIRECT).open().fetch()
    return agent.stop(after_spans=1 + other_spans), response


@pytest.mark.parametrize(
    ("prefix", "counter"),
    [(b"", "connections_without_request"), (TLS_HANDSHAKE_RECORD, "handshakes_failed")],
    ids=["not TLS", "a broken ClientHello"],
)
def test_garbage_in_place_of_a_handshake_is_counted(lab, agent, prefix, counter):
    for seed in range(CLIENTS):
        connection = lab.connection(DIRECT).connect()
        connection.tcp.sendall(prefix + noise(seed, 64))
        wait_to_be_dismissed(connection)
    capture, good = stop_after_a_good_request(lab, agent)

    assert_one_span_each(capture, [good])
    assert capture.counts[counter] == CLIENTS


def test_garbage_inside_tls_is_counted(lab, agent, tls):
    responses = []
    for seed in range(CLIENTS):
        connection = lab.connection(DIRECT, tls=tls).open()
        responses.append(connection.fetch())
        connection.send(noise(seed, 500))
        wait_to_be_dismissed(connection)
    capture, good = stop_after_a_good_request(lab, agent, other_spans=CLIENTS)

    assert_one_span_each(capture, [*responses, good])
    assert capture.counts["malformed"] == CLIENTS


@pytest.fixture(params=["close", "reset"])
def leave(request):
    return lambda connection: getattr(connection, request.param)()


def test_a_client_that_leaves_without_a_request_is_counted(lab, agent, leave):
    for _ in range(CLIENTS):
        connection = lab.connection(DIRECT).open()
        sleep_ms(20)
        leave(connection)
    capture, good = stop_after_a_good_request(lab, agent)

    assert_one_span_each(capture, [good])
    assert capture.counts["connections_without_request"] == CLIENTS


def test_a_head_that_never_completes_gives_no_span(lab, agent, leave):
    connection = lab.connection(DIRECT).open()
    connection.send(Request().encode().removesuffix(b"\r\n"))
    sleep_ms(50)
    leave(connection)
    capture, good = stop_after_a_good_request(lab, agent)

    assert_one_span_each(capture, [good])
    counters = ("connections_without_request", "requests_dropped", "requests_aborted", "malformed")
    assert any(capture.counts[counter] for counter in counters), capture.counts


def abandoned_span(lab, nginx, agent, request):
    nginx.access_log(at_least=1)
    capture, good = stop_after_a_good_request(lab, agent, other_spans=1)
    assert capture.requests.keys() == {request.trace_id, good.trace_id}
    assert capture.counts["requests_aborted"] == 1
    span = capture.requests[request.trace_id]
    assert span.failed
    assert "error.type" in span.attributes
    return span


def test_a_client_that_gives_up_waiting_gets_no_invented_status(lab, nginx, agent, leave):
    connection, request = lab.connection(DIRECT).open(), Request("/work?sleep_ms=2000")
    connection.send(request.encode())
    sleep_ms(100)
    leave(connection)

    assert abandoned_span(lab, nginx, agent, request).status is None
    assert nginx.access_log()[0].status == 499  # nginx's own note; it wrote nothing.


def test_a_client_that_leaves_mid_upload_gets_no_invented_status(lab, nginx, agent, leave):
    connection, request = lab.connection(DIRECT).open(), Request("/photos", "PUT", body=bytes(9999))
    connection.send(request.encode()[:-5000])
    sleep_ms(100)
    leave(connection)

    assert abandoned_span(lab, nginx, agent, request).status is None


def test_a_client_that_leaves_mid_download_keeps_the_status_written(lab, nginx, agent):
    size = 100_000_000
    connection, request = lab.connection(DIRECT).open(), Request(nginx.add_file("film", size))
    connection.send(request.encode())
    sleep_ms(100)
    connection.reset()

    span = abandoned_span(lab, nginx, agent, request)
    assert span.status == 200
    assert span.attributes.get("http.response.body.size", 0) < size
