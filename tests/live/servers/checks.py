"""Holds the agent to a server's own log, an injected delay or the client's clock."""

from statistics import median

import pytest

from lab.messages import Request
from lab.servers.applications import Node
from lab.servers.clients import ResumingContext
from lab.servers.server import Served
from lab.spans import SERVER
from tests.live.checks import about, assert_one_span_each, median_groups, tolerance_ms
from tests.live.servers.traffic import DELAY_MS

TRIALS = 5
ROUND_TRIP_MS = 20
DOWNLOAD_BYTES = 300_000


def assert_spans_are_the_log(agent, server, expected):
    """The client, the server's log and the agent tell the same story. Returns the capture."""
    log = server.access_log(at_least=len(expected))
    assert sorted(log) == sorted(expected)

    capture = agent.stop(after_spans=len(log))
    traced = [Served(s.trace_id, s.path, s.status) for s in capture.spans if s.kind == SERVER]
    assert len(capture.spans) == len(traced) == len(log), str(capture.counts)
    assert set(traced) == set(log), str(capture.counts)
    troubles = ("events_lost", "malformed", "requests_dropped", "requests_aborted", "calls_unbound")
    assert {key: capture.counts[key] for key in troubles} == dict.fromkeys(troubles, 0)
    marks = {"throughline.gaps", "throughline.peer.is_proxy"}
    assert [span.attributes for span in capture.spans if marks & span.attributes.keys()][:1] == []
    return capture


def assert_own_calls_are_no_requests(lab, nginx, load):
    """node calls nginx over TLS for each request, in the same trace, while it serves others."""
    server = lab.server(Node)
    agent = lab.agent("--pid", server.pid)
    served = load(lab, server, f"&call={nginx.port}")

    calls = nginx.access_log(at_least=len(served))
    assert sorted(call.trace_id for call in calls) == sorted(s.trace_id for s in served)
    assert_spans_are_the_log(agent, server, served)


def assert_totals_are_the_clients(budgets, responses):
    client_ms = median(response.total_ms for response in responses)
    error_ms = median(budgets[r.trace_id].total_ms - r.total_ms for r in responses)
    assert abs(error_ms) <= tolerance_ms(client_ms), (client_ms, budgets[responses[-1].trace_id])


def assert_only_growth(budgets, prompt, delayed, group, delay_ms):
    """From the prompt responses to the delayed ones, that group alone grows, by the delay."""
    before, after = (median_groups([budgets[r.trace_id] for r in rs]) for rs in (prompt, delayed))
    growth = {name: after[name] - before[name] for name in after}
    assert growth.pop(group) == about(delay_ms), growth
    assert growth == pytest.approx(dict.fromkeys(growth, 0), abs=tolerance_ms(delay_ms))


def assert_delay_is_application_time(lab, agent, server, tls):
    def fetch(sleep_ms):
        connection = lab.connection(port=server.port, tls=tls)
        return connection.open().fetch(Request(f"/?sleep_ms={sleep_ms}"))

    lab.link.shape(ROUND_TRIP_MS)
    with lab.punctual(server):
        prompt, delayed = ([fetch(ms) for _ in range(TRIALS)] for ms in (0, DELAY_MS))
    budgets = agent.stop(after_spans=2 * TRIALS).budgets

    assert_only_growth(budgets, prompt, delayed, "application", DELAY_MS)
    assert_totals_are_the_clients(budgets, prompt)
    assert_totals_are_the_clients(budgets, delayed)


def assert_resumption_takes_one_round_trip(lab, agent, server):
    lab.link.shape(ROUND_TRIP_MS)
    visits = {}
    with lab.punctual(server):
        for version in ("1.2", "1.3"):
            context = ResumingContext.trusting(lab.certificate.path, version)
            visits[version] = []
            for visit in range(1 + TRIALS):
                visits[version].append(lab.connection(port=server.port, tls=context).open().fetch())
                assert context.resumed == (visit > 0)
    capture = agent.stop(after_spans=2 * (1 + TRIALS))

    for version, full_round_trips in (("1.2", 2), ("1.3", 1)):
        spans = [capture.requests[response.trace_id] for response in visits[version]]
        round_trips = [span.attributes["throughline.tls.round_trips"] for span in spans]
        assert round_trips == [full_round_trips] + [1] * TRIALS, version
        assert_totals_are_the_clients(capture.budgets, visits[version][1:])


def assert_download_lasts_until_delivery(lab, agent, server, tls, query=""):
    lab.link.shape(ROUND_TRIP_MS, megabits_per_s=40)
    connection = lab.connection(port=server.port, tls=tls).open()
    target = f"/photo?status=201&bytes={DOWNLOAD_BYTES}{query}"
    with lab.punctual(server):
        responses = [connection.fetch(Request(target)) for _ in range(TRIALS)]
    capture = agent.stop(after_spans=TRIALS)

    assert_one_span_each(capture, responses)
    sizes = [span.attributes["http.response.body.size"] for span in capture.spans]
    assert sizes == [len(response.body) for response in responses] == [DOWNLOAD_BYTES] * TRIALS
    assert_totals_are_the_clients(capture.budgets, responses)
