"""What may leave the agent: masks, routes, omitted fields, sampling, and who the peer is."""

import random
import secrets
import struct

import pytest

from tests.replay import recording as r
from tests.replay.recording import Replay, phases_ms
from tests.replay.script import Script, request, response


def replay(requests, *flags):
    """Each request is its bytes, its status and how long it takes."""
    script = Script().warm_up()
    ms = 1000
    for data, status, work_ms in requests:
        script.ask(ms, data)
        script.answer(ms + work_ms, response(status))
        ms += work_ms + 100
        script.ack(ms)
    result = Replay(script.events, *flags)
    result.spans = [
        span for span in result.spans if span.start_ns >= r.ns(1000) + r.EPOCH_OFFSET_NS
    ]
    return result


def paths_of(paths, *flags):
    return [span.path for span in replay([(request(p), 200, 1) for p in paths], *flags).spans]


MASKED = {
    "/users/jo.doe+tag@example.org/cart": "/users/{email}/cart",
    "/u/jo%40example.co.uk": "/u/{email}",
    "/jo%2540example.com/jo@example.com:1": "/{email}/{email}",
    "/reset/550e8400-e29b-41d4-a716-446655440000/": "/reset/{token}/",
    "/k/9f86d081884c7d659a2feaa0c55ad015": "/k/{token}",
    "/cards/4111111111111111": "/cards/{token}",
    "/t/eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2ln": "/t/{token}",
    "/s/kQ-zXw_rTbLpYa-VnEdGh": "/s/{token}",
    "/cart;jsessionid=ab12/items": "/cart/items",
}
KEPT = [
    "/v1/orders/123456/items",
    "/blog/top-10-things-to-do-in-london-in-2024",
    "/api/getUserAccountPreferences",
    "/static/logo@2x.png",
    "/npm/react@18.2.0/index.js",
    "/wiki/%E6%9D%B1%E4%BA%AC%E9%83%BD%E5%BA%81",
    "/internationalization//",
    "/google.cloud.pubsub.v1beta2.Publisher/ListTopicSubscriptions",
]


def test_tokens_and_addresses_are_masked_and_ordinary_paths_are_not():
    assert paths_of([*MASKED, *KEPT]) == [*MASKED.values(), *KEPT]
    assert paths_of(MASKED, "--no-mask") == [*MASKED]


def test_nearly_all_random_tokens_are_masked():
    rng = random.Random(1)
    alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"
    tokens = ["/" + "".join(rng.choices(alphabet, k=rng.choice([22, 32, 43]))) for _ in range(1000)]
    assert paths_of(tokens).count("/{token}") >= 980


def test_a_route_replaces_the_path_and_names_the_span():
    flags = ("--route", "/users/{id}", "--route", "/files/**")
    paths = ["/users/jo", "/users/jo/cart", "/users/", "/files/a/b", "/filesystem"]
    spans = replay([(request(path), 200, 1) for path in paths], *flags).spans
    assert [(span.name, span.path, span.attributes.get("http.route")) for span in spans] == [
        ("GET /users/{id}", "/users/{id}", "/users/{id}"),
        ("GET", "/users/jo/cart", None),
        ("GET", "/users/", None),
        ("GET /files/**", "/files/**", "/files/**"),
        ("GET", "/filesystem", None),
    ]


def test_an_ignored_path_is_counted_and_shifts_no_status():
    requests = [(request("/healthz"), 500, 1), (request("/cart"), 201, 1)]
    result = replay(requests, "--ignore-path", "/healthz")
    assert (result.answers, result.counts["requests_ignored"]) == ([("/cart", 201)], 1)


def test_a_client_cannot_hide_by_sending_the_recordings_own_header():
    assert replay([(request("/seen", headers="tl-marks: 16\r\n"), 200, 1)]).answers == [
        ("/seen", 200)
    ]


@pytest.mark.parametrize(
    ("field", "keys"),
    [
        ("path", {"url.path"}),
        ("host", {"server.address"}),
        ("user-agent", {"user_agent.original"}),
        ("request-id", {"throughline.request_id"}),
        ("client", {"client.port", "throughline.client.network"}),
    ],
)
def test_omitting_a_field_takes_out_just_that(field, keys):
    requests = [(request(headers="User-Agent: u\r\nX-Request-ID: r\r\n"), 200, 1)]
    (whole,), (less,) = replay(requests).spans, replay(requests, "--omit", field).spans
    assert whole.attributes.keys() - less.attributes.keys() == keys


def test_sampling_goes_by_trace_id_keeps_failures_and_slow_requests_and_weighs_the_rest():
    rng = random.Random(2)
    cases = {
        f"{rng.getrandbits(128):032x}": rng.choice([(200, 1)] * 8 + [(503, 1), (200, 900)])
        for _ in range(500)
    }
    requests = [
        (request(headers=f"traceparent: 00-{trace}-{secrets.token_hex(8)}-00\r\n"), *case)
        for trace, case in cases.items()
    ]
    result = replay(requests, "--sample", "0.25", "--keep-slower-than", "500ms")

    expected = {
        trace: 4 if case == (200, 1) else None
        for trace, case in cases.items()
        if case != (200, 1) or int(trace[-14:], 16) >= 0.75 * 2**56
    }
    assert {
        s.trace_id: s.attributes.get("throughline.sampling.weight") for s in result.spans
    } == expected
    assert result.counts["spans"] + result.counts["requests_sampled_out"] == 501


def test_a_connection_whose_tls_cannot_be_read_is_one_internal_span():
    script = Script()
    script.unreadable = True
    script.syn(0)
    script.syn_ack(0)
    script.ack(100)
    script.socket(100, r.ESTABLISHED, struct.pack("<I4x", 3))
    script.arrive(100, 300)
    script.accept(400)
    for ms in range(420, 2000, 10):
        script.receive(ms)
        script.arrive(ms + 5, 50)
    script.receive(2700)
    script.hang_up(3000)
    script.close(3001)
    (span,) = Replay(script.events).spans
    assert (span.name, span.kind, span.end_ns - span.start_ns) == ("connection", 1, 2900 * 10**6)
    assert span.attributes["throughline.tcp.longest_unread_ns"] == 705 * 10**6
    assert phases_ms(span) == {
        "tcp_handshake": 100,
        "request_transit": 50,
        "accept_queue": 300,
        "socket_queue": 20,
    }
