"""Queues, delays, downloads and resumed sessions on servers that work unlike nginx."""

from functools import partial
from statistics import median

import pytest

from lab.messages import Request
from lab.servers.applications import BoringSsl, Go, Java, Node, PythonAsyncio, PythonThreads
from lab.servers.proxies import Envoy, HaProxy
from tests.live.servers.checks import (
    ROUND_TRIP_MS,
    TRIALS,
    assert_delay_is_application_time,
    assert_download_lasts_until_delivery,
    assert_only_growth,
    assert_resumption_takes_one_round_trip,
)
from tests.live.servers.traffic import on_each_openssl, while_stopped


@pytest.mark.parametrize("kind", [Node, PythonAsyncio, BoringSsl])
def test_a_wait_for_a_stopped_server_is_queue_time(lab, kind):
    server = lab.server(kind)
    agent = lab.agent("--pid", server.pid)
    lab.link.shape(ROUND_TRIP_MS)
    connection = lab.connection(port=server.port).open()
    delayed, waits_ms = [], []
    with lab.punctual(server):
        prompt = [connection.fetch() for _ in range(TRIALS)]
        for request in (Request() for _ in range(TRIALS)):
            send = partial(connection.send, request.encode())
            waits_ms.append(while_stopped(lab, server, connection, send))
            delayed.append(connection.receive(request))
    budgets = agent.stop(after_spans=2 * TRIALS).budgets

    assert_only_growth(budgets, prompt, delayed, "queue", median(waits_ms))


@pytest.mark.parametrize("kind", [HaProxy, Node, PythonAsyncio])
def test_a_download_lasts_until_its_delivery(lab, kind):
    server = lab.server(kind)
    agent = lab.agent("--pid", server.pid)
    assert_download_lasts_until_delivery(lab, agent, server, "1.3")


@pytest.mark.parametrize("kind", [Envoy, Go, Java])
def test_a_delay_in_a_plaintext_handler_is_application_time(lab, kind):
    server = lab.server(kind, tls=False)
    agent = lab.agent("--pid", server.pid, "--no-tls")
    assert_delay_is_application_time(lab, agent, server, tls=None)


@pytest.mark.parametrize(
    "kind", [*on_each_openssl(HaProxy), PythonThreads, PythonAsyncio, BoringSsl]
)
def test_a_resumed_session_takes_one_round_trip(lab, kind):
    server = lab.server(kind)
    agent = lab.agent("--pid", server.pid)
    assert_resumption_takes_one_round_trip(lab, agent, server)
