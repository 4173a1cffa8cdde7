"""Each kind of server whose requests can be read, against its own log and its client's clock."""

import pytest

from lab.servers.applications import BoringSsl, Node, PythonAsyncio, PythonThreads
from lab.servers.proxies import HaProxy
from tests.live.servers.checks import (
    assert_delay_is_application_time,
    assert_own_calls_are_no_requests,
    assert_resumption_takes_one_round_trip,
    assert_spans_are_the_log,
)
from tests.live.servers.traffic import load_connections, on_each_openssl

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


@pytest.mark.parametrize("kind", [HaProxy, Node])
def test_a_resumed_session_takes_one_round_trip(lab, kind):
    server = lab.server(kind)
    agent = lab.agent("--pid", server.pid)
    assert_resumption_takes_one_round_trip(lab, agent, server)


def test_a_servers_own_calls_are_not_taken_for_requests(lab, nginx):
    assert_own_calls_are_no_requests(lab, nginx, load_connections)
