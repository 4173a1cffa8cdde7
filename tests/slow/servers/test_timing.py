"""Queues and downloads on servers that work unlike nginx."""

from functools import partial
from statistics import median

import pytest

from lab.messages import Request
from lab.servers.applications import BoringSsl, Node, PythonAsyncio
from lab.servers.proxies import HaProxy
from tests.live.servers.checks import (
    ROUND_TRIP_MS,
    TRIALS,
    assert_download_lasts_until_delivery,
    assert_only_growth,
)
from tests.live.servers.traffic import while_stopped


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
