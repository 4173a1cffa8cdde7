"""Whatever is lost or goes wrong, a span has its own request's status, or there is no span."""

import random

import pytest

from tests.replay import recording as r
from tests.replay.recording import Replay, phases_ms, tick
from tests.replay.script import SYN, Script, request, response


def status_of(number):
    return 400 + number % 200


def chatter(rng, flow, depth):
    """A connection with 30 requests of many shapes, `depth` at a time. Each takes 1 ms."""
    script = Script(flow, rtt_ms=1)
    ms = script.connect(rng.uniform(0, 10))
    for first in range(0, 30, depth):
        numbers = range(first, first + depth)
        for number in numbers:
            body = rng.choice(["", "GET /decoy HTTP/1.1\r\n\r\n"])
            data = request(f"/{number}", "POST", f"Content-Length: {len(body)}\r\n", body)
            cut = rng.choice([len(data), len(data) - len(body), rng.randrange(1, len(data))])
            for part in filter(None, (data[:cut], data[cut:])):
                script.ask(ms, part)
        for number in numbers:
            data = response(status_of(number), rng.choice(["ok", "HTTP/1.1 200 OK\r\n\r\n"]))
            cut = rng.choice([len(data), data.index(b"\r\n\r\n") + 4])
            for part in filter(None, (data[:cut], data[cut:])):
                script.answer(ms + 1, part)
        ms += 2
        script.ack(ms)
    script.close(ms + 1)
    return script.events


@pytest.mark.parametrize("seed", range(12))
def test_events_lost_at_random_are_counted_and_never_give_a_wrong_span(seed):
    rng = random.Random(seed)
    events = [event for flow in range(1, 41) for event in chatter(rng, flow, 1 + flow % 3)]
    events.sort(key=lambda event: event.ms)
    for start in rng.sample(range(len(events)), 3 + 25 * seed):
        for event in events[start : start + rng.choice([1, 1, 5, 200 // (1 + seed)])]:
            event.lost = event.kind != r.DESCRIBED  # which the probes repeat until it fits
    replay = Replay(events)

    assert replay.counts["events_lost"] == sum(event.lost for event in events)
    assert len(replay.spans) > 200
    for span in replay.spans:
        assert span.status == status_of(int(span.path[1:]))
        assert phases_ms(span)["application"] == pytest.approx(1, abs=0.001)


def test_with_nothing_lost_every_request_has_its_span():
    rng = random.Random(0)
    replay = Replay([event for flow in (1, 2, 3) for event in chatter(rng, flow, flow)])
    assert sorted(replay.answers) == sorted([(f"/{n}", status_of(n)) for n in range(30)] * 3)


def test_after_a_lost_response_the_next_request_is_traced_again():
    script = Script().warm_up()
    script.ask(1000, request("/lost"))
    script.answer(1001, response(500)).lost = True
    script.exchange(script.exchange(2000, "/next", 201), "/last", 202)
    replay = Replay(script.events)
    assert replay.answers == [("/first", 200), ("/next", 201), ("/last", 202)]
    assert replay.counts["requests_dropped"] == 1


def test_a_request_open_while_events_were_lost_is_marked():
    script = Script().warm_up()
    script.ask(1000, request())
    script.answer(1040, response())
    script.ack(1140).lost = True
    span = Replay(script.events).spans[-1]
    assert (span.attributes["throughline.gaps"], span.failed) == ("events_lost", False)


def test_body_bytes_that_were_not_copied_are_stepped_over():
    script = Script().warm_up()
    data = response(body="x" * 100_000)
    script.ask(1000, request("/large"))
    script.answer(1001, data[:60_000], copied=1000)
    script.answer(1002, data[60_000:], copied=0)
    script.exchange(1200, "/after", 404)
    replay = Replay(script.events)
    assert replay.answers[1:] == [("/large", 200), ("/after", 404)]
    assert replay.spans[1].attributes["http.response.body.size"] == 100_000


def test_a_client_that_leaves_first_gets_no_invented_status():
    script = Script().warm_up()
    script.ask(1000, request("/slow"))
    script.hang_up(1300)
    script.close(1900)
    replay = Replay(script.events)
    span = replay.spans[-1]
    assert (span.status, span.attributes["error.type"]) == (None, "client_closed")
    assert (span.end_ns - span.start_ns, replay.counts["requests_aborted"]) == (300 * 10**6, 1)


def test_a_client_that_falls_silent_is_given_up_on():
    script = Script().warm_up()
    script.ask(1000, request())
    script.answer(1001, response())
    span = Replay([*script.events, tick(140_000)]).spans[-1]
    assert (span.status, span.attributes["error.type"]) == (200, "timeout")
    assert span.attributes["throughline.gaps"] == "delivery_unconfirmed"


def test_a_request_still_open_when_the_agent_stops_is_counted():
    script = Script().warm_up()
    script.ask(1000, request("/open"))
    replay = Replay(script.events)
    assert (replay.answers, replay.counts["requests_unfinished"]) == ([("/first", 200)], 1)


def test_a_connection_forgotten_while_idle_is_picked_up_again():
    script = Script().warm_up()
    script.arrive(600_000, len(request("/later")) + 22)
    script.describe(600_000, again=True)
    script.read(600_000, request("/later"))
    script.answer(600_001, response())
    script.ack(600_101)
    replay = Replay([*script.events, tick(300_000)])
    assert (replay.spans[-1].path, replay.counts["connections"]) == ("/later", 1)
    assert phases_ms(replay.spans[-1])["request_transit"] == 50


def test_a_new_connection_on_the_same_ports_does_not_inherit_the_old_ones_request():
    old, new = Script().warm_up(), Script(first_seq=900_000)
    old.ask(1000, request("/old"))
    old.close(1001).lost = True
    new.exchange(new.connect(2000), "/new", 404)
    assert Replay(old.events + new.events).answers == [("/first", 200), ("/new", 404)]


def test_a_syn_flood_does_not_keep_a_real_connection_from_being_traced():
    flood = []
    for flow in range(2, 20_000):
        attacker = Script(flow)
        attacker.packet(0, r.PACKET_IN, flow, 0, flags=SYN)
        flood += attacker.events
    script = Script()
    script.exchange(script.connect(10), "/real")
    (span,) = Replay(flood + script.events).spans
    assert (span.path, span.attributes["throughline.gaps"]) == ("/real", "setup_unseen")


def test_an_upgrade_ends_its_span_and_what_follows_is_not_read():
    script = Script().warm_up()
    script.ask(1000, request("/socket"))
    script.answer(1001, b"HTTP/1.1 101 Switching Protocols\r\n\r\n\x81\x02hi")
    script.exchange(1200, "/inside-a-frame")
    replay = Replay(script.events)
    assert (replay.answers[1:], replay.counts["malformed"]) == ([("/socket", 101)], 0)


def test_one_lost_read_does_not_shift_a_pipeline():
    script = Script().warm_up()
    script.ask(1000, request("/201"))
    script.ask(1010, request("/202")).lost = True
    for n in range(5):
        script.answer(1100 + 200 * n, response(201 + n))
        script.ack(1200 + 200 * n)
        script.ask(1201 + 200 * n, request(f"/{203 + n}"))
    replay = Replay(script.events)
    assert (replay.answers[1:], replay.counts["connections_abandoned"]) == ([("/201", 201)], 1)


def test_requests_that_get_no_span_are_counted():
    uncopied, swallowed, unread = (Script(flow).warm_up() for flow in (1, 2, 3))
    uncopied.ask(1000, request(), copied=0)
    uncopied.answer(1001, response())
    swallowed.ask(1000, request("/a", "POST", "Expect: 100-continue\r\nContent-Length: 9000\r\n"))
    swallowed.answer(1001, response(401))
    swallowed.exchange(1200)
    unread.arrive(1000, 200)
    unread.close(6000)
    counts = Replay(uncopied.events + swallowed.events + unread.events).counts
    assert (counts["requests_dropped"], counts["requests_unfinished"]) == (2, 1)


def test_a_client_that_shuts_only_its_own_side_gets_a_response_that_runs_until_close():
    script = Script().warm_up()
    script.ask(1000, request())
    script.hang_up(1000.5)
    script.answer(1001, b"HTTP/1.0 200 OK\r\n\r\nbody")
    script.ack(1101)
    script.close(1102)
    span = Replay(script.events).spans[1]
    assert (span.status, span.failed) == (200, False)


def test_a_few_connections_cannot_take_all_the_room_for_open_requests():
    events = []
    for flow in range(2, 40):
        hog = Script(flow).warm_up()
        for _ in range(8):
            hog.ask(1000, request() * 256)
        events += hog.events
    script = Script().warm_up()
    script.exchange(5000, "/modest")
    assert Replay(events + script.events).answers[-1] == ("/modest", 200)


def test_a_trickle_of_stray_syns_does_not_hide_a_real_connections_set_up():
    events = [tick(ms) for ms in range(0, 66_000, 500)]
    for n in range(8200):
        stray = Script(100 + n)
        stray.syn(8 * n)
        events += stray.events
    script = Script()
    script.exchange(script.connect(66_000, accept_wait_ms=300))
    assert phases_ms(Replay(events + script.events).spans[0])["accept_queue"] == 300
