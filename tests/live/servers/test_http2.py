"""Each kind of server that speaks HTTP/2, against its own log."""

import pytest

from lab.servers.applications import Node
from lab.servers.proxies import Envoy, HaProxy
from tests.live.servers.checks import assert_own_calls_are_no_requests, assert_spans_are_the_log
from tests.live.servers.traffic import load_streams, on_each_openssl


@pytest.mark.parametrize("kind", [*on_each_openssl(HaProxy), Node])
def test_32_streams_give_the_spans_of_the_access_log(lab, kind):
    server = lab.server(kind)
    agent = lab.agent("--pid", server.pid)
    capture = assert_spans_are_the_log(agent, server, load_streams(lab, server))

    assert {span.attributes["network.protocol.version"] for span in capture.spans} == {"2"}


def test_32_plaintext_streams_give_the_spans_of_the_access_log(lab):
    server = lab.server(Envoy, tls=False)
    agent = lab.agent("--pid", server.pid, "--no-tls")
    assert_spans_are_the_log(agent, server, load_streams(lab, server))


def test_a_servers_own_calls_are_not_taken_for_streams(lab, nginx):
    assert_own_calls_are_no_requests(lab, nginx, load_streams)
