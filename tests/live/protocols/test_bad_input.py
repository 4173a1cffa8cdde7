"""Bad input costs bounded memory, is counted, and disturbs no other connection's spans."""

import random
import ssl
from contextlib import contextmanager, suppress

import pytest

from bench.footprint import peak_resident
from lab import frames, hpack
from lab.clock import wait_for
from lab.frames import END_HEADERS, END_STREAM, Kind
from lab.messages import Request
from tests.live.checks import assert_one_span_each

MEGABYTE = 1_000_000
MOST_GROWTH = 8 * MEGABYTE
WHOLE = END_HEADERS | END_STREAM

MALFORMED = {
    "an index beyond the table": frames.frame(Kind.HEADERS, WHOLE, 3, b"\xff\x7f"),
    "an endless integer": frames.frame(Kind.HEADERS, WHOLE, 3, b"\xff" * 40),
    "a string longer than its block": frames.frame(Kind.HEADERS, WHOLE, 3, b"\x04\x7f\x7f/"),
    "bad Huffman padding": frames.frame(Kind.HEADERS, WHOLE, 3, b"\x04\x84\xff\xff\xff\xff"),
    "padding longer than its frame": frames.frame(Kind.HEADERS, WHOLE | frames.PADDED, 3, b"\xff."),
    "headers on stream 0": frames.frame(Kind.HEADERS, WHOLE, 0, b"\x82"),
    "a continuation of nothing": frames.frame(Kind.CONTINUATION, END_HEADERS, 3, b"\x82"),
    "a ping inside a block": frames.frame(Kind.HEADERS, 0, 3, b"\x82") + frames.ping(),
    "a short reset": frames.frame(Kind.RST_STREAM, 0, 1, b"\x00"),
    "ragged settings": frames.frame(Kind.SETTINGS, 0, 0, bytes(5)),
}


def send_until_dismissed(wire, data):
    """The server must be the one that ends the connection."""
    with suppress(ConnectionError, ssl.SSLError):
        wire.send(data)
        while True:
            wire.read(1)
    wire.close()


@contextmanager
def beside_a_good_connection(stage):
    """Yields that connection, and a list for the responses that must have spans."""
    good = stage.client()
    responses = [good.fetch()]
    assert stage.agent.wait_for_spans(1)
    before = peak_resident(stage.agent.process.pid)
    yield good, responses
    responses.append(good.fetch(Request("/status/201")))
    wait_for("the last span", lambda: responses[-1].trace_id in stage.agent.output.read_text())
    assert peak_resident(stage.agent.process.pid) - before < MOST_GROWTH


def assert_only_errors_besides(capture, responses):
    """Any further span is of a request that failed."""
    others = capture.requests.keys() - {response.trace_id for response in responses}
    for trace_id in others:
        span = capture.requests.pop(trace_id)
        assert span.failed or span.status >= 400
    assert_one_span_each(capture, responses)


def test_malformed_frames_are_counted(http2):
    with beside_a_good_connection(http2) as (good, responses):
        for data in MALFORMED.values():
            (in_flight,) = good.send(Request("/work?sleep_ms=10"))
            bad = http2.client()
            responses.append(bad.fetch())
            send_until_dismissed(bad.wire, data)
            responses.append(good.receive(in_flight))
    capture = http2.agent.stop()

    assert_one_span_each(capture, responses)
    assert capture.counts["malformed"] == len(MALFORMED)


def test_noise_after_a_preface_gives_no_span(h2):
    with beside_a_good_connection(h2) as (_, responses):
        for seed in range(20):
            noise = random.Random(seed)
            data = b"".join(
                frames.frame(noise.randrange(10), noise.randrange(64), 1, noise.randbytes(50))
                for _ in range(20)
            )
            send_until_dismissed(h2.client().wire, data)
    capture = h2.agent.stop()

    assert_one_span_each(capture, responses)
    assert capture.counts["malformed"] > 0


def test_an_hpack_bomb_is_counted(h2):
    """Each is 16 KB that stand for 64 MB: one entry that fills the table, named over and over."""
    bombs = 10
    with beside_a_good_connection(h2) as (_, responses):
        for name in ("user-agent", "x-bomb") * (bombs // 2):
            bad = h2.client()
            block = hpack.literals(bad.fields(Request()))
            block += hpack.literals([(name, "a" * 4000)], indexing=True) + b"\xbe" * 16_000
            send_until_dismissed(bad.wire, frames.headers(1, block, END_STREAM))
    capture = h2.agent.stop()

    assert_only_errors_besides(capture, responses)
    assert capture.counts["malformed"] == bombs


@pytest.mark.parametrize("protocol", ["https", "h2"])
def test_a_1_mb_header_that_the_server_refuses_is_counted(serve, protocol):
    stage, attempts = serve(protocol).trace(), 10
    with beside_a_good_connection(stage) as (_, responses):
        for _ in range(attempts):
            bad, request = stage.client(), Request(headers=[("Cookie", "~" * MEGABYTE)])
            if stage.settings.http2:
                send_until_dismissed(bad.wire, bad.encode(bad.new_stream(request)))
            else:
                send_until_dismissed(bad, request.encode())
    capture = stage.agent.stop()

    assert_only_errors_besides(capture, responses)
    assert capture.counts["malformed"] + capture.counts["requests_unfinished"] == attempts


@pytest.mark.parametrize("protocol", ["https", "h2"])
def test_a_1_mb_header_that_the_server_accepts_has_its_span_or_is_counted(serve, protocol):
    stage = serve(protocol, header_bytes=2 * MEGABYTE).trace("--ring-size", "32M")
    with beside_a_good_connection(stage) as (_, responses):
        huge = [
            stage.client().fetch(Request(headers=[(name, "~" * MEGABYTE)]))
            for name in ("Cookie", "User-Agent", "tracestate") * 4
        ]
    capture = stage.agent.stop()

    traced = [response for response in huge if response.trace_id in capture.requests]
    assert_one_span_each(capture, responses + traced)
    assert len(traced) + capture.counts["malformed"] == len(huge)
