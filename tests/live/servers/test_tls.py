"""Each kind of server whose requests can be read, against its own log and its client's clock."""

import pytest

from lab.servers.applications import BoringSsl, Node, PythonAsyncio, PythonThreads
from lab.servers.clients import ResumingContext
from lab.servers.proxies import HaProxy
from tests.live.servers.traffic import (
    ROUND_TRIP_MS,
    TRIALS,
    assert_delay_is_application_time,
    assert_own_calls_are_no_requests,
    assert_spans_are_the_log,
    assert_totals_are_the_clients,
    load_connections,
    on_each_openssl,
)

APPLICATIONS = [Node, PythonThreads, PythonAsyncio, BoringSsl]


@pytest.mark.parametrize("kind", [*on_each_openssl(HaProxy), *APPLICATIONS])
def test_32_connections_give_the_spans_of_the_access_log(lab, kind):
    server = lab.server(kind)
    agent = lab.agent("--pid", server.pid)
    assert_spans_are_the_log(agent, server, load_connections(lab, server))


@pytest.mark.parametrize("kind", [HaProxy, *APPLICATIONS])
def test_a_delay_in_the_handler_is_application_time(lab, kind):
    server = lab.server(kind)
    agent = lab.agent("--pid", server.pid)
    assert_delay_is_application_time(lab, agent, server, tls="1.3")


@pytest.mark.parametrize("kind", [*on_each_openssl(HaProxy), *APPLICATIONS])
def test_a_resumed_session_takes_one_round_trip(lab, kind):
    server = lab.server(kind)
    agent = lab.agent("--pid", server.pid)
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


def test_a_servers_own_calls_are_not_taken_for_requests(lab, nginx):
    assert_own_calls_are_no_requests(lab, nginx, load_connections)
