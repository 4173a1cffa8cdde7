"""Servers behind a TLS terminator, read at the socket with --no-tls."""

from functools import partial
from statistics import median

import pytest

from lab.messages import Request
from lab.network import DIRECT
from lab.servers.applications import Go, Java, PythonThreads
from lab.servers.proxies import Envoy, NginxProxy
from tests.live.checks import assert_one_span_each, assert_usual_cause
from tests.live.servers.checks import (
    TRIALS,
    assert_download_lasts_until_delivery,
    assert_only_growth,
    assert_spans_are_the_log,
)
from tests.live.servers.traffic import DELAY_MS, load_connections


@pytest.mark.parametrize("kind", [Envoy, Go, Java])
def test_plaintext_gives_the_spans_of_the_access_log(lab, kind):
    server = lab.server(kind, tls=False)
    agent = lab.agent("--pid", server.pid, "--no-tls")
    capture = assert_spans_are_the_log(agent, server, load_connections(lab, server))

    assert {span.attributes["url.scheme"] for span in capture.spans} == {"http"}


@pytest.mark.parametrize("kind", [Go, Java])
def test_a_backlog_behind_nginx_is_the_backends_queue(lab, kind):
    backend = lab.server(kind, port=8080, tls=False)
    front = lab.server(partial(NginxProxy, upstream_port=backend.port))
    agents = lab.agent("--pid", front.pid), lab.agent("--pid", backend.pid, "--no-tls")
    connection = lab.connection(DIRECT, front.port).open()

    def fetch_while_stopped():
        request = Request()
        backend.pause()
        sent_ms = connection.send(request.encode())
        waits_ms.append(backend.resume(sent_ms + DELAY_MS) - sent_ms)
        return connection.receive(request)

    waits_ms = []
    with lab.punctual(front, backend):
        prompt = [connection.fetch() for _ in range(TRIALS)]
        delayed = [fetch_while_stopped() for _ in range(TRIALS)]
    at_front, at_backend = (agent.stop(after_spans=2 * TRIALS) for agent in agents)

    for capture, group in ((at_front, "application"), (at_backend, "queue")):
        assert_one_span_each(capture, prompt + delayed)
        assert_only_growth(capture.budgets, prompt, delayed, group, median(waits_ms))
    assert_usual_cause([at_backend.budgets[r.trace_id] for r in delayed], "accept_backlog")


@pytest.mark.parametrize("pieces", [300, 1024])
def test_a_response_in_hundreds_of_iovecs_lasts_until_its_delivery(lab, pieces):
    server = lab.server(PythonThreads, tls=False)
    agent = lab.agent("--pid", server.pid, "--no-tls")
    assert_download_lasts_until_delivery(lab, agent, server, None, f"&pieces={pieces}")
