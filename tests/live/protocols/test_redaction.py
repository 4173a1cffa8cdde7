"""Secrets, masked segments, routes, ignored paths and omitted fields reach none of the outputs."""

import secrets

import pytest

from lab import hpack
from lab.messages import USER_AGENT, Request
from lab.tls import HOST
from tests.live.checks import assert_one_span_each

FRAGMENT = 8  # A leak of this many bytes of a secret is found.

TOKEN = "eyJhbGciOiJIUzI1NiJ9Zk3xQ7pL0vB8nW2c"
EMAIL = "ada.lovelace@mail.test"


@pytest.fixture(params=["https", "h2"])
def stage(serve, request):
    return serve(request.param)


def forms(text):
    """In the clear, and in Huffman's code at each of the eight alignments that a zero shifts."""
    zeros = 80
    blocks = (hpack.Encoder().encode([("x", "0" * (zeros + n) + text)]) for n in range(8))
    # A zero is five bits that are all clear, so the text begins after the last run of them.
    return [text.encode(), *(block.rpartition(bytes(8))[2][1:-1] for block in blocks)]


def holds(content, text):
    return any(
        form[start : start + FRAGMENT] in content
        for form in forms(text)
        for start in range(len(form) - FRAGMENT + 1)
    )


def test_the_search_finds_a_secret_in_a_header_block():
    for path in (f"/{'a' * n}?token={TOKEN}&more" for n in range(8)):
        block = hpack.Encoder().encode([(":path", path)])
        assert TOKEN.encode() not in block
        assert holds(block, TOKEN)
        assert not holds(block, EMAIL)


@pytest.mark.parametrize("protocol", ["h2", "h2c"])
def test_no_secret_leaves_an_http2_connection_however_it_was_coded(serve, protocol):
    places = ("query", "cookie", "authorization", "key", "name", "referer", "body", "older")
    hidden = {place: secrets.token_hex(20) for place in places}
    headers = [
        ("Cookie", f"session={hidden['cookie']}"),
        ("Authorization", f"Bearer {hidden['authorization']}"),
        ("X-Api-Key", hidden["key"]),
        (f"X-{hidden['name']}", "1"),
        ("Referer", f"https://{HOST}/reset?token={hidden['referer']}"),
    ]
    target, body = f"/login?echo=1&token={hidden['query']}", hidden["body"].encode() * 300
    stage = serve(protocol)
    older = stage.client()
    older.fetch(Request(headers=[("X-Api-Key", "first")]))
    stage.trace()

    older.fetch(Request(headers=[("X-Api-Key", hidden["older"])]))  # Its name is in the table.
    ways = [(compressed, size) for compressed in (True, False) for size in (16_384, 16_384, 11)]
    for client in (stage.client(), older):
        for compressed, piece_bytes in ways:
            stream = client.new_stream(Request(target, "POST", headers, body))
            client.wire.send(client.encode(stream, compressed, piece_bytes))
            response = client.receive(stream)
            assert response.body == body
            assert hidden["cookie"] in response.headers["set-cookie"]
    capture = stage.agent.stop(after_spans=2 * len(ways))

    assert [span.path for span in capture.spans].count("/login") == 2 * len(ways)
    written = stage.written(capture)
    assert {place for place, secret in hidden.items() if holds(written, secret)} == set()
    stage.assert_replays_alike(capture)


def test_tokens_and_addresses_in_a_path_are_masked(stage):
    masked = {
        f"/reset/{TOKEN}": "/reset/{token}",
        f"/users/{EMAIL}/orders": "/users/{email}/orders",
        "/v1/recommendations/42": "/v1/recommendations/42",
    }
    client = stage.trace().client()
    responses = [client.fetch(Request(path)) for path in masked]
    capture = stage.agent.stop(after_spans=len(masked))

    assert {r.request.path: capture.requests[r.trace_id].path for r in responses} == masked
    assert not holds(stage.written(capture), TOKEN)
    assert not holds(stage.written(capture), EMAIL)
    stage.assert_replays_alike(capture)


def test_no_mask_leaves_a_path_as_it_was(stage):
    path = f"/reset/{TOKEN}/{EMAIL}"
    client = stage.trace("--no-mask").client()
    capture = stage.assert_traced([client.fetch(Request(path))])
    stage.assert_replays_alike(capture, "--no-mask")


def test_a_route_replaces_the_paths_that_it_matches(stage):
    routes = {
        "/users/grace-hopper": "/users/{id}",
        "/static/margaret/hamilton.png": "/static/**",
        "/users/7/orders": None,
    }
    flags = ("--route", "/users/{id}", "--route", "/static/**")
    client = stage.trace(*flags).client()
    responses = [client.fetch(Request(path)) for path in routes]
    capture = stage.agent.stop(after_spans=len(routes))

    for response, (path, route) in zip(responses, routes.items(), strict=True):
        span = capture.requests[response.trace_id]
        assert (span.path, span.attributes.get("http.route")) == (route or path, route)
        assert span.name == (f"GET {route}" if route else "GET")
    assert not holds(stage.written(capture), "grace-hopper")
    assert not holds(stage.written(capture), "margaret/hamilton")
    stage.assert_replays_alike(capture, *flags)


def test_an_ignored_path_is_counted_and_leaves_no_trace(stage):
    client = stage.trace("--ignore-path", "/healthz", "--ignore-path", "/internal/**").client()
    ignored = [Request("/healthz"), Request("/internal/payroll/run-of-december?status=503")]
    kept = [Request("/healthz/deep?status=404"), Request("/v1/cart?status=201")]
    responses = [client.fetch(r) for pair in zip(ignored, kept, strict=True) for r in pair]
    capture = stage.agent.stop(after_spans=len(kept))

    assert_one_span_each(capture, responses[1::2])
    assert capture.counts["requests_ignored"] == len(ignored)
    for text in ("payroll/run-of-december", *(request.trace_id for request in ignored)):
        assert not holds(stage.written(capture), text)
    stage.assert_replays_alike(capture)


FIELDS = {
    "path": ("url.path", "/wishlist/birthday"),
    "host": ("server.address", HOST),
    "user-agent": ("user_agent.original", USER_AGENT),
    "request-id": ("throughline.request_id", "order-of-tuesday"),
    "tracestate": (None, "vendor=opaque-state"),
    "client": ("throughline.client.network", "198.51.100.0/24"),
}


@pytest.mark.parametrize("omitted", [list(FIELDS)[:3], list(FIELDS)[3:]], ids=",".join)
def test_an_omitted_field_is_written_nowhere_and_the_others_are(stage, omitted):
    values = {field: value for field, (_, value) in FIELDS.items()}
    headers = [("X-Request-ID", values["request-id"]), ("tracestate", values["tracestate"])]
    client = stage.trace(*(word for field in omitted for word in ("--omit", field))).client()
    response = client.fetch(Request(values["path"], headers=headers))
    capture = stage.agent.stop(after_spans=1)

    span = capture.requests[response.trace_id]
    assert span.status == response.status
    for field, (key, value) in FIELDS.items():
        if field in omitted:
            assert key not in span.attributes
            assert value.encode() not in stage.written(capture)
            assert not holds(stage.written(capture), value)
        else:
            assert value in capture.output.read_text()
    if "client" in omitted:
        assert bytes([198, 51, 100, 0]) not in stage.recording.read_bytes()
    stage.assert_replays_alike(capture)
