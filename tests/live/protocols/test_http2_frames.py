"""Each kind of HTTP/2 frame has its effect on its own stream's span, and on no other."""

import secrets

import pytest

from lab import frames, hpack
from lab.clock import sleep_ms
from lab.frames import Kind, Setting
from lab.messages import USER_AGENT, Request
from lab.nginx import STATUSES
from lab.tls import HOST
from tests.live.checks import assert_one_span_each


def mixed_requests():
    """Neighbours differ in all that a span holds, and are answered out of order."""
    return [
        Request(
            f"/items/{n}?status={status}&bytes={n * 9000}&sleep_ms={3 * (len(STATUSES) - n)}",
            "POST" if n % 2 else "GET",
            [("X-Request-ID", f"order-{n}")],
            body=bytes(n % 2 * n * 5000),
        )
        for n, status in enumerate(STATUSES)
    ]


def outcomes(capture):
    return {
        trace_id: (span.status, span.attributes.get("error.type"))
        for trace_id, span in capture.requests.items()
    }


def test_streams_have_their_own_spans_live_and_replayed(http2):
    client = http2.client()
    shapes = [Request("/feed?bytes=5000", "HEAD"), Request("/cart?status=204", "DELETE")]
    streams = client.send(*mixed_requests(), *shapes)
    streams += client.send(*mixed_requests(), compressed=False)
    capture = http2.assert_traced([client.receive(stream) for stream in streams])

    for stream in streams:
        expected = {
            "throughline.http2.stream_id": stream.id,
            "throughline.request_id": dict(stream.request.headers).get("X-Request-ID"),
            "server.address": HOST,
            "user_agent.original": USER_AGENT,
        }
        attributes = capture.requests[stream.request.trace_id].attributes
        assert {key: attributes.get(key) for key in expected} == expected
    http2.assert_replays_alike(capture)


def test_a_block_is_joined_across_continuations_and_reads(h2):
    client, responses = h2.client(), []
    cookie = [("Cookie", secrets.token_hex(14_000))]
    for headers, piece_bytes in ((cookie, frames.MOST_BYTES), ((), 7), ((), 40)):
        stream = client.new_stream(Request("/hello", headers=headers))
        data = client.encode(stream, piece_bytes=piece_bytes)
        assert data[3:5] == bytes([Kind.HEADERS, frames.END_STREAM])  # It does not end the block.
        step = len(data) // 20
        for start in range(0, len(data), step):
            client.wire.send(data[start : start + step])
            sleep_ms(1)
        responses.append(client.receive(stream))

    h2.assert_replays_alike(h2.assert_traced([*responses, client.fetch()]))


def test_padding_priorities_and_unknown_frames_are_passed_over(h2):
    client = h2.client()
    stream = client.new_stream(Request("/orders?status=201", "POST", body=b"{}"))
    block = client.encoder.encode(client.fields(stream.request))
    padding, priority = bytes(30), bytes(5)
    flags = frames.END_HEADERS | frames.PADDED | frames.PRIORITY
    client.wire.send(
        frames.frame(Kind.PRIORITY, 0, stream.id, priority)
        + frames.frame(Kind.HEADERS, flags, stream.id, b"\x1e" + priority + block + padding)
        + frames.frame(0xEE, 0xFF, stream.id, b"an extension")
        + frames.frame(Kind.DATA, frames.END_STREAM | frames.PADDED, stream.id, b"\x1e{}" + padding)
    )
    h2.assert_replays_alike(h2.assert_traced([client.receive(stream), client.fetch()]))


def test_tables_are_followed_through_evictions_and_resizes(h2):
    client, responses = h2.client(), []
    for table_bytes in (hpack.TABLE_BYTES, 0, 200, hpack.TABLE_BYTES):
        client.encoder.resize(table_bytes)
        client.wire.send(frames.setting(Setting.HEADER_TABLE_SIZE, 65_536))
        responses += client.fetch_together(*(Request(f"/status/{s}") for s in STATUSES * 6))
    capture = h2.assert_traced(responses)

    assert {span.attributes["user_agent.original"] for span in capture.spans} == {USER_AGENT}
    h2.assert_replays_alike(capture)


def test_a_stream_that_the_client_resets_gets_no_invented_status(h2):
    client = h2.client()
    dropped, kept = client.send(Request("/work?sleep_ms=2000"), Request("/work?sleep_ms=100"))
    client.ping()
    client.wire.send(frames.cancel(dropped.id))
    client.receive(kept)
    capture = h2.agent.stop(after_spans=2)

    assert outcomes(capture) == {
        dropped.request.trace_id: (None, "client_reset"),
        kept.request.trace_id: (200, None),
    }
    assert [entry.status for entry in h2.nginx.access_log(at_least=2)] == [499, 200]
    h2.assert_replays_alike(capture)


def test_a_stream_that_the_server_resets_keeps_the_status_written(h2):
    client = h2.client()
    cut, kept = client.send(Request("/feed?bytes=9000&cut=4000"), Request("/work?sleep_ms=100"))
    client.receive(kept)
    client.read_until(lambda: cut.was_reset)
    capture = h2.agent.stop(after_spans=2)

    assert outcomes(capture) == {
        cut.request.trace_id: (int(cut.blocks[0][":status"]), "server_reset"),
        kept.request.trace_id: (200, None),
    }
    span = capture.requests[cut.request.trace_id]
    assert span.attributes.get("http.response.body.size", 0) == len(cut.body)


def test_streams_beyond_the_servers_goaway_are_refused_and_the_others_finish(serve):
    stage = serve("h2", requests_per_connection=3).trace()
    client = stage.client()
    streams = client.send(*(Request("/work?sleep_ms=50") for _ in range(5)))
    for stream in streams[:3]:
        client.receive(stream)
    capture = stage.agent.stop(after_spans=len(streams))

    assert client.last_accepted == streams[2].id
    assert outcomes(capture) == {
        s.request.trace_id: (200, None) if s.id <= client.last_accepted else (None, "refused")
        for s in streams
    }
    stage.assert_replays_alike(capture)


def test_the_clients_goaway_refuses_none_of_its_own_streams(h2):
    client = h2.client()
    (stream,) = client.send(Request("/work?sleep_ms=50"))
    client.wire.send(frames.goaway())
    (span,) = h2.assert_traced([client.receive(stream)]).spans
    assert not span.failed


def test_a_closed_connection_ends_each_open_stream(h2):
    client = h2.client()
    streams = client.send(*(Request("/work?sleep_ms=2000") for _ in range(3)))
    client.ping()
    client.wire.close()
    capture = h2.agent.stop(after_spans=len(streams))

    assert outcomes(capture) == {s.request.trace_id: (None, "client_closed") for s in streams}


@pytest.mark.parametrize("protocol", ["h2", "h2c"])
def test_on_a_connection_older_than_the_agent_what_is_unknown_is_marked(serve, protocol):
    stage = serve(protocol)
    client = stage.client()
    client.fetch_together(*mixed_requests())
    stage.trace()
    streams = client.send(*mixed_requests()) + client.send(*mixed_requests())
    statuses = {stream.id: client.receive(stream).status for stream in streams}
    capture = stage.agent.stop(after_spans=len(streams))

    spans = {span.attributes["throughline.http2.stream_id"]: span for span in capture.spans}
    assert {number: span.status for number, span in spans.items()} == statuses
    for stream in streams:
        request, span = stream.request, spans[stream.id]
        assert (span.attributes["http.request.method"], span.path) == (request.method, request.path)
        # The client refers to these by their places in a table that the agent never saw filled.
        assert span.attributes.keys().isdisjoint({"server.address", "user_agent.original"})
        assert "headers_partial" in span.attributes["throughline.gaps"].split()
        request_id = dict(request.headers)["X-Request-ID"]
        assert span.attributes.get("throughline.request_id") in (request_id, None)
        if span.parent_id:
            assert (span.trace_id, span.parent_id) == (request.trace_id, request.parent_id)
    stage.assert_replays_alike(capture)


def test_on_a_connection_older_than_the_agent_literal_headers_are_read_in_full(serve):
    stage = serve("h2")
    client = stage.client()
    client.fetch()
    stage.trace()
    responses = client.fetch_together(*mixed_requests(), compressed=False)
    assert_one_span_each(stage.agent.stop(after_spans=len(responses)), responses)


@pytest.mark.parametrize("protocol", ["h2", "h2c"])
def test_a_connection_older_than_the_agent_is_followed_through_long_reads(serve, protocol):
    stage = serve(protocol)
    client = stage.client()
    client.fetch()
    stage.trace()
    responses = client.fetch_together(Request(), compressed=False)
    stage.nginx.pause()
    uploads = (Request("/photos", "POST", body=bytes(10_000)) for _ in range(12))
    streams = client.send(*uploads, compressed=False)
    stage.nginx.resume()
    responses += [client.receive(stream) for stream in streams]
    assert_one_span_each(stage.agent.stop(after_spans=len(responses)), responses)
