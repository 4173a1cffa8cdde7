"""Idle connections cost bounded memory, are counted, and disturb no other connection's spans."""

import sys
from contextlib import ExitStack

from bench.footprint import footprint
from lab.messages import Request
from lab.network import DIRECT
from lab.nginx import STATUSES, Settings
from lab.process import Dialogue
from tests.live.checks import assert_one_span_each

IDLE = 100_000
PORTS = tuple(range(9000, 9010))  # With a worker and a client for each, none needs many files.
EACH = IDLE // len(PORTS)
STEP = 1000
MOST_BYTES_EACH = 3200  # The goal of 32 MB for 10,000 connections.


def test_100_000_idle_connections(lab):
    settings = Settings(ports=PORTS, workers=len(PORTS), open_files=EACH * 3 // 2, tls=False)
    nginx = lab.nginx(settings).start()
    agent = lab.agent("--pid", nginx.pid, "--no-tls")
    good = lab.connection(DIRECT, PORTS[0], tls=None).open()
    responses = [good.fetch()]

    with ExitStack() as stack:
        for port in PORTS:
            command = lab.network.client.command(sys.executable, "-m", "lab.idlers")
            idlers = Dialogue("idlers", command)
            stack.callback(idlers.kill)
            for _ in range(EACH // STEP):
                idlers.say(f"{DIRECT} {port} {STEP}")
                responses += [good.fetch(Request(f"/status/{status}")) for status in STATUSES]
                idlers.hear()

        newcomer = lab.connection(DIRECT, PORTS[0], tls=None).open()
        responses += [good.fetch(), newcomer.fetch()]
        agent.wait_for_spans(len(responses))
        held = footprint(agent.process.pid, sockets=IDLE)
        capture = agent.stop()

    assert capture.counts["connections"] + capture.counts["connections_untracked"] >= IDLE
    assert held.without_ring < IDLE * MOST_BYTES_EACH
    assert_one_span_each(capture, responses)
