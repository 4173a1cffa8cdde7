"""The ways in which the agent reports: a file, standard output, phase spans, a table, a replay."""

import re
import signal
import time
from collections import Counter

import pytest

from lab.clock import wait_for
from lab.messages import Request
from lab.network import DIRECT
from lab.process import check_exit
from lab.spans import INTERNAL, parse_spans, read_spans
from tests.live import injectors
from tests.live.checks import assert_one_span_each
from tests.live.commands import run_agent
from tests.live.injectors import Rig

COUNTS = {
    *("spans", "connections", "events", "events_lost", "malformed", "handshakes_failed"),
    *("requests_aborted", "requests_dropped", "requests_unfinished", "connections_without_request"),
}


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM], ids=lambda number: number.name)
def test_a_signal_flushes_the_spans_and_reports_the_counts(lab, agent, number):
    connection = lab.connection(DIRECT).open()
    responses = [connection.fetch() for _ in range(3)]
    capture = agent.stop(number=number)

    assert_one_span_each(capture, responses)
    assert capture.counts.keys() >= COUNTS
    assert (capture.counts["spans"], capture.counts["connections"]) == (3, 1)


def test_a_span_is_written_while_its_connection_stays_open(lab, agent):
    lab.connection(DIRECT).open().fetch()
    assert agent.wait_for_spans(1)


def test_a_span_is_dated_by_the_wall_clock_and_covers_the_backends_work(lab, agent):
    connection = lab.connection(DIRECT).open()
    slack_ns = 3_000_000
    before_ns = time.time_ns()
    response = connection.fetch(Request("/work?sleep_ms=200"))
    after_ns = time.time_ns()
    (span,) = agent.stop(after_spans=1).spans

    assert before_ns - slack_ns <= span.start_ns < span.end_ns <= after_ns + slack_ns
    assert (span.end_ns - span.start_ns) / 1e6 >= float(response.headers["worked-ms"])


def test_output_is_appended_to(lab, nginx):
    output = lab.folder("output") / "spans.jsonl"
    trace_ids = []
    for _ in range(2):
        agent = lab.agent("--pid", nginx.pid, "--output", output, to_file=False)
        trace_ids.append(lab.connection(DIRECT).open().fetch().trace_id)
        agent.stop()

    assert [span.trace_id for span in read_spans(output)] == trace_ids


def test_output_to_a_dash_is_spans_alone_on_standard_output(lab, nginx):
    agent = lab.agent("--pid", nginx.pid, "--output", "-", to_file=False)
    response = lab.connection(DIRECT).open().fetch()
    agent.stop()

    spans = [span for line in agent.process.stdout.splitlines() for span in parse_spans(line)]
    assert [span.trace_id for span in spans] == [response.trace_id]


def test_with_no_output_a_table_shows_the_traffic_while_it_runs(lab, nginx):
    agent = lab.agent("--pid", nginx.pid, to_file=False)
    response = (
        lab.connection(DIRECT).open().fetch(Request("/v1/cart?status=503&sleep_ms=300", "PUT"))
    )

    row = wait_for("the route's row", lambda: re.search("PUT /v1/cart.*\n", agent.process.stdout))
    _method, _path, status, count, total_ms, *_groups, cause = row[0].split()
    assert (status, count, cause) == ("503", "1", "application")
    assert float(total_ms) >= float(response.headers["worked-ms"])


def test_phase_spans_are_children_that_add_up_to_the_phases(lab, nginx):
    agent = lab.agent("--pid", nginx.pid, "--phase-spans")
    lab.link.shape(round_trip_ms=20)
    response = injectors.late_accept(Rig(lab, nginx, "1.3"), delay_ms=100).response
    capture = agent.stop(after_spans=1)

    request = capture.requests[response.trace_id]
    children = [span for span in capture.spans if span is not request]
    assert {(span.trace_id, span.parent_id, span.kind) for span in children} == {
        (request.trace_id, request.span_id, INTERNAL)
    }
    sums = Counter()
    for span in children:
        sums[f"throughline.phase.{span.name}_ns"] += span.end_ns - span.start_ns
    assert sums == Counter({k: v for k, v in request.attributes.items() if ".phase." in k})
    assert {"tcp_handshake", "accept_queue", "tls_handshake"} <= {span.name for span in children}
    assert capture.budgets.keys() == {response.trace_id}


def test_a_recording_replays_to_the_same_spans_without_privileges(lab, nginx):
    recording = lab.folder("recording") / "events"
    agent = lab.agent("--pid", nginx.pid, "--record", recording)
    rig = Rig(lab, nginx, "1.3")
    lab.link.shape(round_trip_ms=20)
    for injector in (injectors.late_accept, injectors.dropped_response, injectors.paused_reader):
        injector(rig, delay_ms=100)
    rig.new_connection().open().fetch(
        Request("/echo?echo=1&chunked=1", "POST", body=bytes(9000), chunked=True, traced=False)
    )
    live = agent.stop(after_spans=rig.requests_made)

    recording.chmod(0o644)
    replay = run_agent(lab, "--replay", recording, "--output", "-", unprivileged=True)
    check_exit("the replay", replay.returncode, replay.stderr)
    replayed = [span for line in replay.stdout.splitlines() for span in parse_spans(line)]
    assert len(live.spans) == rig.requests_made
    assert {span.span_id: span for span in replayed} == {span.span_id: span for span in live.spans}
