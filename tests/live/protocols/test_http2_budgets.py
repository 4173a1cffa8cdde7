"""Each stream has a budget of its own, which agrees with the client's and the backend's clocks."""

from statistics import median

import pytest

from lab import frames
from lab.clock import now_ms, sleep_ms
from lab.frames import Setting
from lab.http2 import WIDE_WINDOW
from lab.messages import Request
from lab.network import SHAPED
from tests.live.checks import about, tolerance_ms

DELAY_MS = 250
REPEATS = 3


def assert_usually_close(pairs):
    """Of pairs of what was reported and what was true, the median error is within tolerance."""
    errors = [abs(reported - true) / tolerance_ms(true) for reported, true in pairs]
    assert median(errors) <= 1, pairs


def phase_ms(capture, response, name):
    attributes = capture.requests[response.trace_id].attributes
    return attributes.get(f"throughline.phase.{name}_ns", 0) / 1e6


def test_concurrent_streams_each_have_their_own_budget(h2):
    h2.lab.link.shape(round_trip_ms=40)
    sleeps_ms = (400, 100, 300, 200)
    with h2.lab.punctual(h2.nginx):
        client = h2.client(SHAPED)
        first = client.fetch()
        rounds = [
            client.fetch_together(*(Request(f"/work?sleep_ms={ms}") for ms in sleeps_ms))
            for _ in range(REPEATS)
        ]
    budgets = h2.assert_traced(sum(rounds, [first])).budgets

    for responses in zip(*rounds, strict=True):
        own = [(budgets[response.trace_id], response) for response in responses]
        assert_usually_close([(budget.total_ms, response.total_ms) for budget, response in own])
        assert_usually_close(
            [(b.groups["application"], float(r.headers["worked-ms"])) for b, r in own]
        )
        assert median(budget.groups["network"] for budget, _ in own) == about(40)
        assert {budget.groups["tls"] for budget, _ in own} == {0}


def test_a_wait_in_the_socket_is_charged_to_each_stream_for_as_long_as_it_waited(http2):
    waits = []
    with http2.lab.punctual(http2.nginx):
        client = http2.client()
        client.ping()
        for _ in range(REPEATS):
            http2.nginx.pause()
            streams = client.send(Request(), Request(), Request())
            sleep_ms(DELAY_MS / 2)
            streams += client.send(Request())
            resumed_ms = http2.nginx.resume(streams[0].began_ms + DELAY_MS)
            waits.append([(client.receive(s), resumed_ms - s.began_ms) for s in streams])
    capture = http2.assert_traced([response for wait in waits for response, _ in wait])

    for same_place in zip(*waits, strict=True):
        assert_usually_close([(phase_ms(capture, r, "socket_queue"), ms) for r, ms in same_place])


def test_a_wait_for_accept_is_charged_to_each_stream_that_waited_and_to_no_later_one(serve):
    stage = serve("h2c").trace()
    waits, later = [], []
    with stage.lab.punctual(stage.nginx):
        for _ in range(REPEATS):
            stage.nginx.pause()
            client = stage.client()
            streams = client.send(Request(), Request(), Request())
            resumed_ms = stage.nginx.resume(streams[0].began_ms + DELAY_MS)
            waits.append([(client.receive(s), resumed_ms - s.began_ms) for s in streams])
            later.append(client.fetch())
    capture = stage.assert_traced([response for wait in waits for response, _ in wait] + later)

    for same_place in zip(*waits, strict=True):
        assert_usually_close([(phase_ms(capture, r, "accept_queue"), ms) for r, ms in same_place])
    assert [phase_ms(capture, response, "accept_queue") for response in later] == [0] * REPEATS


def test_a_handshake_is_charged_to_each_stream_that_waited_for_it(h2):
    h2.lab.link.shape(round_trip_ms=80)
    rounds = []
    with h2.lab.punctual(h2.nginx):
        for _ in range(REPEATS):
            began_ms = now_ms()
            responses = h2.client(SHAPED).fetch_together(Request(), Request(), Request())
            rounds.append([(response, response.ended_ms - began_ms) for response in responses])
    budgets = h2.assert_traced([response for one in rounds for response, _ in one]).budgets

    for same_place in zip(*rounds, strict=True):
        assert_usually_close([(budgets[r.trace_id].total_ms, ms) for r, ms in same_place])
        assert all(budgets[r.trace_id].groups["tls"] >= 80 for r, _ in same_place)


def test_the_preface_does_not_start_a_request(http2):
    responses = []
    with http2.lab.punctual(http2.nginx):
        for _ in range(REPEATS):
            client = http2.client()
            sleep_ms(DELAY_MS)
            responses.append(client.fetch(Request("/work?sleep_ms=60")))
    budgets = http2.assert_traced(responses).budgets

    assert_usually_close([(budgets[r.trace_id].total_ms, r.total_ms) for r in responses])


def test_unread_settings_and_pings_are_no_wait_of_a_later_request(http2):
    waits = []
    with http2.lab.punctual(http2.nginx):
        client = http2.client()
        client.ping()
        for _ in range(REPEATS):
            http2.nginx.pause()
            client.wire.send(frames.ping() + frames.setting(Setting.HEADER_TABLE_SIZE, 4096))
            sleep_ms(DELAY_MS / 2)
            (stream,) = client.send(Request())
            resumed_ms = http2.nginx.resume(stream.began_ms + DELAY_MS / 2)
            waits.append((client.receive(stream), resumed_ms - stream.began_ms))
    budgets = http2.assert_traced([response for response, _ in waits]).budgets

    assert_usually_close([(budgets[r.trace_id].groups["queue"], ms) for r, ms in waits])
    assert_usually_close([(budgets[r.trace_id].total_ms, r.total_ms) for r, _ in waits])


RELEASES = {
    "the stream's window": ("stream_window", lambda s: frames.window_update(s.id, WIDE_WINDOW)),
    "the connection's window": (
        "connection_window",
        lambda _: frames.window_update(0, WIDE_WINDOW),
    ),
    "new settings": (
        "stream_window",
        lambda _: frames.setting(Setting.INITIAL_WINDOW_SIZE, WIDE_WINDOW),
    ),
}


@pytest.mark.parametrize("release", RELEASES)
def test_time_blocked_on_flow_control_is_transit_of_the_blocked_stream_alone(h2, release):
    window, widen = RELEASES[release]
    path = h2.nginx.add_file("photo", 2 * frames.DEFAULT_WINDOW)
    blocked, others = [], []
    with h2.lab.punctual(h2.nginx):
        for _ in range(REPEATS):
            client = h2.client(**{window: frames.DEFAULT_WINDOW})
            (stream,) = client.send(Request(path))
            client.read_until(lambda body=stream.body: len(body) == frames.DEFAULT_WINDOW)
            stalled_ms = now_ms()
            others.append(client.fetch(Request(f"/work?sleep_ms={DELAY_MS}")))  # It has no body.
            held_ms = client.wire.send(widen(stream)) - stalled_ms
            blocked.append((client.receive(stream), held_ms))
    capture = h2.assert_traced([response for response, _ in blocked] + others)

    def blocked_ms(response):
        attributes = capture.requests[response.trace_id].attributes
        return attributes.get("throughline.http2.blocked_ns", 0) / 1e6

    assert_usually_close([(blocked_ms(r), ms) for r, ms in blocked])
    assert_usually_close([(phase_ms(capture, r, "response_transit"), ms) for r, ms in blocked])
    assert [blocked_ms(response) for response in others] == [0] * REPEATS
    assert {capture.budgets[response.trace_id].cause for response in others} == {"application"}
