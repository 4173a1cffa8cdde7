"""The nginx of each Debian release, on its own OpenSSL, against its own log."""

import pytest

from lab.servers.proxies import NginxProxy
from tests.live.servers.checks import (
    assert_delay_is_application_time,
    assert_resumption_takes_one_round_trip,
    assert_spans_are_the_log,
)
from tests.live.servers.traffic import load_connections, load_streams, on_each_openssl


@pytest.mark.parametrize("load", [load_connections, load_streams])
@pytest.mark.parametrize("kind", on_each_openssl(NginxProxy))
def test_the_spans_are_those_of_the_access_log(lab, kind, load):
    server = lab.server(kind)
    agent = lab.agent("--pid", server.pid)
    assert_spans_are_the_log(agent, server, load(lab, server))


@pytest.mark.parametrize("kind", on_each_openssl(NginxProxy))
def test_a_delay_upstream_is_application_time(lab, kind):
    server = lab.server(kind)
    assert_delay_is_application_time(lab, lab.agent("--pid", server.pid), server, tls="1.2")


@pytest.mark.parametrize("kind", on_each_openssl(NginxProxy))
def test_a_resumed_session_takes_one_round_trip(lab, kind):
    server = lab.server(kind)
    assert_resumption_takes_one_round_trip(lab, lab.agent("--pid", server.pid), server)
