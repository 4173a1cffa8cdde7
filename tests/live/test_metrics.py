"""What the agent says of itself while it runs: --metrics, and its warnings."""

import http.client
import random
import re
import socket
from contextlib import ExitStack, closing, suppress

import pytest

from lab import paths
from lab.clock import sleep_ms, wait_for
from lab.messages import Request
from lab.network import DIRECT
from tests.live.checks import assert_one_span_each
from tests.live.commands import run_agent

PORT = 9464
ADDRESS = f"127.0.0.1:{PORT}"


def connect(lab, host="127.0.0.1"):
    with lab.network.server.entered():
        return socket.create_connection((host, PORT), timeout=30)


def ask(lab, method="GET", path="/metrics", host="127.0.0.1"):
    with closing(http.client.HTTPConnection(host, PORT)) as client:
        client.sock = connect(lab, host)
        client.request(method, path)
        response = client.getresponse()
        return response.status, response.headers, response.read().decode()


def scrape(lab, host="127.0.0.1"):
    status, headers, text = ask(lab, host=host)
    assert (status, headers.get_content_type()) == (200, "text/plain")
    counter = r"# HELP (throughline_agent_(\w+)_total) .+\n# TYPE \1 counter\n\1 (\d+)\n"
    assert re.sub(counter, "", text) == ""
    return {name: int(value) for _, name, value in re.findall(counter, text)}


@pytest.mark.parametrize(("address", "host"), [(ADDRESS, "127.0.0.1"), (f"[::1]:{PORT}", "::1")])
def test_every_count_is_served_as_it_grows(lab, nginx, address, host):
    agent = lab.agent("--pid", nginx.pid, "--metrics", address)
    before = scrape(lab, host)
    connection = lab.connection(DIRECT).open()
    for _ in range(3):
        connection.fetch()
    assert agent.wait_for_spans(3)
    after = scrape(lab, host)

    assert (before["spans"], after["spans"], after["connections"]) == (0, 3, 1)
    assert after.keys() == agent.stop().counts.keys()


def test_other_paths_and_methods_are_refused(lab, nginx):
    lab.agent("--pid", nginx.pid, "--metrics", f":{PORT}")
    assert (ask(lab, path="/")[0], ask(lab, "POST")[0], ask(lab, "HEAD")[0]) == (404, 405, 200)


def test_a_port_in_use_is_named(lab, nginx):
    with lab.network.server.entered(), socket.create_server(("127.0.0.1", PORT)):
        result = run_agent(lab, "--pid", nginx.pid, "--metrics", ADDRESS)
    assert result.returncode == 1
    assert f"{ADDRESS}: Address already in use" in result.stderr
    assert not re.search(r"\bready\b|Sanitizer", result.stderr)


def test_garbage_and_endless_heads_disturb_nothing(lab, nginx):
    lab.agent("--pid", nginx.pid, "--metrics", ADDRESS)
    rng = random.Random(1)
    starts = (b"", b"GET /", b"GET /metrics HTTP/1.1\r\n", b"POST /metrics HTTP/1.1\r\nA: ")
    for start in starts:
        for rest in (rng.randbytes(3000), b"a" * 100_000, b"\r\n\r\n", b""):
            with connect(lab) as client, suppress(ConnectionError):
                client.sendall(start + rest)
    assert scrape(lab)["connections"] == 0


def test_clients_that_drip_bytes_are_cut_off_and_never_hold_up_spans(lab, nginx):
    agent = lab.agent("--pid", nginx.pid, "--metrics", ADDRESS)

    def is_cut_off(client):
        try:
            return not client.send(b"a")
        except ConnectionError:
            return True

    with ExitStack() as stack:
        first, *others = (stack.enter_context(connect(lab)) for _ in range(24))
        for client in (first, *others):
            client.sendall(b"GET /metrics HTTP/1.1\r\nPadding: ")
        response = lab.connection(DIRECT).open().fetch()
        assert agent.wait_for_spans(1)
        wait_for("the first client to be cut off", lambda: is_cut_off(first), timeout_s=20)
        assert scrape(lab)["spans"] == 1
    assert_one_span_each(agent.stop(), [response])


@pytest.mark.parametrize(
    ("untraced", "traced", "flags", "warnings"),
    [(250, 0, (), 1), (250, 0, ("--sample", "0"), 1), (20, 0, (), 0), (250, 1, (), 0)],
)
def test_many_requests_with_no_traceparent_among_them_give_one_warning(
    lab, nginx, untraced, traced, flags, warnings
):
    agent = lab.agent("--pid", nginx.pid, *flags)
    connection = lab.connection(DIRECT).open()
    for number in range(traced + untraced):
        connection.fetch(Request("/", traced=number < traced))
    agent.stop()
    assert agent.process.stderr.count("had a traceparent") == warnings


def test_the_metrics_port_is_not_traced_even_when_the_agent_is_a_target(lab):
    agent = lab.agent("--exe", paths.AGENT, "--no-tls", "--metrics", ADDRESS)

    # Targets are looked for once a second.
    for _ in range(5):
        sleep_ms(500)
        scrape(lab)
    assert agent.stop().counts["connections"] == 0
    assert "tracing" not in agent.process.stderr
