"""Each rule of docs/budget.md, on events whose times are exact. The round trip is 100 ms."""

import struct

import pytest

from tests.replay import recording as r
from tests.replay.recording import Replay, phases_ms
from tests.replay.script import HANDSHAKE_RECORD, MSS, RECORD_OVERHEAD, Script, request, response

REUSED = {"request_transit": 50, "application": 1, "response_transit": 50}
NEW = {**REUSED, "tcp_handshake": 100, "tls_handshake": 102}


def assert_budget(script, phases, cause):
    span = Replay(script.events).spans[-1]
    assert phases_ms(span) == pytest.approx(phases, abs=0.001)
    assert span.attributes["throughline.cause"] == cause
    return span


@pytest.mark.parametrize("first_seq", [1000, 2**31 - 400, 2**32 - 400])
def test_a_healthy_new_connection_pays_three_round_trips(first_seq):
    script = Script(first_seq=first_seq)
    script.exchange(script.connect())
    span = assert_budget(script, NEW, "network_distance")
    assert (span.start_ns, span.end_ns) == (
        r.ns(202) + r.EPOCH_OFFSET_NS,
        r.ns(203) + r.EPOCH_OFFSET_NS,
    )


def test_a_reused_connection_pays_one():
    script = Script().warm_up()
    script.exchange(1000)
    assert_budget(script, REUSED, "network_distance")


def test_a_wait_for_accept_is_the_accept_queue():
    script = Script()
    script.exchange(script.connect(accept_wait_ms=300))
    span = assert_budget(script, {**NEW, "accept_queue": 300}, "accept_backlog")
    assert span.attributes["throughline.tcp.backlog"] == 41


def test_a_refused_syn_waits_in_the_accept_queue_and_the_handshake_stays_network():
    script = Script()
    script.syn(0, backlog_full=True)
    script.exchange(script.connect(1000))
    span = assert_budget(script, {**NEW, "accept_queue": 1000}, "accept_backlog")
    assert span.attributes["throughline.tcp.refused"] == 1


def test_a_lost_syn_ack_is_loss_and_no_queue():
    script = Script()
    script.syn(0)
    script.syn_ack(0)
    script.exchange(script.connect(1000))
    assert_budget(script, {**NEW, "tcp_handshake": 1100}, "packet_loss")


def test_silence_inside_the_handshake_is_a_stall_however_long():
    script = Script()
    script.exchange(script.connect(stall_ms=900))
    assert_budget(script, {**NEW, "tls_handshake": 1002}, "tls_handshake")


def test_a_connection_opened_in_advance_costs_its_request_nothing():
    script = Script()
    script.exchange(script.connect() + 201)
    assert_budget(script, REUSED, "network_distance")


def test_a_short_pause_after_the_handshake_is_not_given_to_tls():
    script = Script()
    script.exchange(script.connect() + 30)
    assert_budget(script, {**NEW, "unexplained": 30}, "network_distance")


@pytest.mark.parametrize(("request_ms", "round_trips"), [(300, 2), (201, 1)])
def test_tls_1_2_takes_a_second_round_trip_unless_the_client_starts_early(request_ms, round_trips):
    script = Script()
    script.syn(0)
    script.syn_ack(0)
    script.ack(100)
    script.socket(100, r.ESTABLISHED, struct.pack("<I4x", 0))
    script.accept(100)
    for ms, done in ((100, 0), (200, 1)):
        script.acked = script.sent
        script.arrive(ms, 200)
        script.receive(ms)
        script.send(ms, 900, HANDSHAKE_RECORD)
        script.tls(ms, r.HANDSHAKE, flags=done)
    script.exchange(request_ms)
    span = assert_budget(script, {**NEW, "tls_handshake": request_ms - 100}, "network_distance")
    assert span.attributes["throughline.tls.round_trips"] == round_trips


def test_bytes_that_lie_unread_are_the_socket_queue():
    script = Script().warm_up()
    script.exchange(1000, wait_ms=300)
    assert_budget(script, {**REUSED, "socket_queue": 300}, "server_busy")


def test_the_part_of_that_wait_spent_without_a_cpu_is_the_run_queue():
    script = Script().warm_up()
    script.run_delay_ms = 200
    script.exchange(1000, wait_ms=300)
    assert_budget(script, {**REUSED, "socket_queue": 100, "run_queue": 200}, "cpu_starved")


def test_a_stall_from_before_the_request_arrived_is_not_charged():
    script = Script().warm_up()
    script.run_delay_ms = 500
    script.exchange(1000)
    assert_budget(script, REUSED, "network_distance")


def test_a_stall_goes_to_requests_whose_bytes_waited_and_not_to_one_waiting_upstream():
    upstream, first, second = (Script(flow).warm_up() for flow in (1, 2, 3))
    upstream.ask(1000, request("/upstream"))
    for script in (upstream, first, second):
        script.run_delay_ms = 200
    first.exchange(1100, "/woke", wait_ms=200)
    second.exchange(1150, "/behind", wait_ms=160)
    upstream.answer(1500, response())
    upstream.ack(1600)

    spans = Replay(upstream.events + first.events + second.events).spans
    queued = {span.path: phases_ms(span).get("run_queue", 0) for span in spans}
    assert queued == {"/first": 0, "/upstream": 0, "/woke": 200, "/behind": 150}


def test_a_delayed_ack_adds_nothing_and_stays_as_a_fact():
    script = Script().warm_up()
    script.ask(1000, request())
    script.answer(1001, response())
    script.ack(1141)
    span = assert_budget(script, REUSED, "network_distance")
    assert span.attributes["throughline.tcp.last_ack_ns"] == 141 * 10**6


def test_a_delayed_ack_after_a_slow_transfer_is_replaced_by_the_delivery_rate():
    script = Script().warm_up()
    script.ask(1000, request())
    script.answer(1001, response(body="x" * 9000)[: 7 * MSS - RECORD_OVERHEAD])
    tail = script.sent - script.acked - 6 * MSS
    for ms, segments_left in ((1121, 4), (1141, 2), (1161, 0)):
        script.ack(ms, short_by=tail + segments_left * MSS)
    script.ack(1300)
    arrives_ms = 1161 - 50 + tail / MSS * 10
    assert_budget(script, {**REUSED, "response_transit": arrives_ms - 1001}, "network_distance")


def lose_the_answer(duplicate):
    script = Script().warm_up()
    size = len(response()) + RECORD_OVERHEAD
    script.ask(1000, request())
    script.answer(1001, response())
    script.resend(1301, size)
    script.ack(1401, duplicate=size if duplicate else 0)
    return script


def test_waiting_for_a_retransmission_is_packet_loss():
    span = assert_budget(lose_the_answer(False), {**REUSED, "response_transit": 350}, "packet_loss")
    assert span.attributes["throughline.tcp.retransmits"] == 1


def test_a_retransmission_that_the_client_did_not_need_is_no_loss():
    span = assert_budget(lose_the_answer(True), REUSED, "network_distance")
    assert "throughline.tcp.retransmits" not in span.attributes


def test_a_hole_in_the_request_is_loss_and_not_time_unread():
    script = Script().warm_up()
    data = request(method="POST", headers="Content-Length: 2000\r\n", body="x" * 2000)
    script.arrive(1250, MSS)
    script.arrive(1000, len(data) + RECORD_OVERHEAD - MSS)
    script.read(1250, data)
    script.answer(1251, response())
    script.ack(1351)
    assert_budget(script, {**REUSED, "request_transit": 300}, "packet_loss")


def test_a_closed_window_is_the_clients_time():
    script = Script().warm_up()
    data = response(body="x" * 6000)
    script.ask(1000, request())
    script.answer(1001, data, leaves=False)
    script.send(1001, 3000)
    script.ack(1101, window=0)
    script.ack(1601)
    script.send(1601, len(data) + RECORD_OVERHEAD - 3000)
    script.ack(1701)
    phases = {**REUSED, "client_read": 500, "response_transit": 150}
    assert assert_budget(script, phases, "slow_reader").attributes["throughline.tcp.closed_windows"]


def test_the_wait_before_100_continue_is_the_servers_and_the_round_trip_is_distance():
    script = Script().warm_up()
    script.ask(1000, request(method="PUT", headers="Expect: 100-continue\r\nContent-Length: 2\r\n"))
    script.answer(1020, b"HTTP/1.1 100 Continue\r\n\r\n")
    script.ask(1120, b"hi")
    script.answer(1121, response(201))
    script.ack(1221)
    phases = {**REUSED, "request_transit": 150, "application": 21}
    assert assert_budget(script, phases, "network_distance").status == 201


def test_thousands_of_small_waits_keep_their_exact_sum():
    script = Script().warm_up()
    script.ask(1000, request(method="POST", headers="Content-Length: 300000\r\n"))
    for piece in range(1, 3001):
        script.ask(1000 + piece, b"x" * 100, wait_ms=0.25)
    script.answer(4001.25, response())
    script.ack(4101.25)
    phases = {**REUSED, "socket_queue": 750, "request_transit": 50 + 3000.25 - 750}
    assert_budget(script, phases, "large_transfer")


def test_without_packets_only_the_applications_time_is_given():
    script = Script().warm_up()
    script.exchange(1000, work_ms=40)
    script.events = [e for e in script.events if e.kind not in (r.PACKET_IN, r.PACKET_OUT)]
    span = assert_budget(script, {"application": 40}, "application")
    assert span.attributes["throughline.gaps"] == "packets_unseen"


def test_a_write_into_memory_ends_after_what_the_server_has_flushed_meanwhile():
    script = Script().warm_up()
    script.tls_flags = script.BUFFERED
    script.ask(1000, request())
    script.send(1000, 500)
    script.ack(1100)
    script.tls(1300, r.TLS_WRITE, response())
    script.send(1300, len(response()) + RECORD_OVERHEAD)
    script.ack(1400)
    assert_budget(script, {**REUSED, "application": 300}, "application")
