"""The facts behind a cause, against what the lab did to the connection."""

import pytest

from lab.link import Direction
from lab.messages import Request
from lab.network import DIRECT
from tests.live import injectors
from tests.live.checks import about, assert_one_span_each
from tests.live.injectors import Rig

ROUND_TRIP_MS = 50


@pytest.fixture
def attributes_after(lab, nginx, agent):
    def run(injector, delay_ms):
        rig = Rig(lab, nginx, "1.3")
        lab.link.shape(ROUND_TRIP_MS)
        with lab.punctual(nginx):
            response = injector(rig, delay_ms).response
        return agent.stop(after_spans=rig.requests_made).requests[response.trace_id].attributes

    return run


def test_a_clean_connection_reports_its_round_trip_and_no_trouble(attributes_after):
    attributes = attributes_after(injectors.healthy_used_connection, 0)

    assert attributes["throughline.tcp.min_rtt_ns"] / 1e6 == about(ROUND_TRIP_MS)
    assert attributes.get("throughline.tcp.retransmits", 0) == 0
    assert attributes.get("throughline.tcp.closed_windows", 0) == 0
    assert "throughline.tcp.last_ack_ns" in attributes


def test_a_dropped_segment_is_one_retransmission(attributes_after):
    assert attributes_after(injectors.dropped_response, 1)["throughline.tcp.retransmits"] == 1


def test_a_paused_reader_closes_the_window(attributes_after):
    assert attributes_after(injectors.paused_reader, 300)["throughline.tcp.closed_windows"] >= 1


def test_the_backlog_is_the_connections_that_were_ahead(lab, nginx, agent):
    ahead = 7
    nginx.pause()
    for _ in range(ahead):
        lab.connection(DIRECT).connect()
    connection = lab.connection(DIRECT).connect()
    nginx.resume()
    response = connection.handshake().fetch()

    span = agent.stop(after_spans=1).requests[response.trace_id]
    assert span.attributes["throughline.tcp.backlog"] == ahead


def test_every_request_on_a_lossy_link_has_its_span(lab, nginx, agent):
    path = nginx.add_file("photo", 100_000)
    lab.link.shape(round_trip_ms=10)
    for direction in Direction:
        lab.link.lose(direction, share=0.05, seed=1)
    connection = lab.connection().open()
    responses = [connection.fetch(Request(path)) for _ in range(5)]
    responses += [connection.fetch(Request("/photos", "POST", body=bytes(50_000)))]
    capture = agent.stop(after_spans=len(responses))

    assert_one_span_each(capture, responses)
    sent = lab.link.segments(Direction.DOWN, responses[0].began_ms, connection.port)
    assert any(segment.dropped for segment in sent)
    assert any(span.attributes.get("throughline.tcp.retransmits") for span in capture.spans)
