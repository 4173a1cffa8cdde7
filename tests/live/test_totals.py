"""Without loss, a budget's total is the time that the client waited."""

from statistics import median

import pytest

from lab.messages import Request
from lab.network import SHAPED_V6
from lab.nginx import Settings
from tests.live.checks import tolerance_ms
from tests.live.injectors import Rig

TRIALS = 5
ROUND_TRIP_MS = 40


def new_connection(rig):
    return rig.new_connection().open().fetch()


def new_ipv6_connection(rig):
    rig.requests_made += 1
    return rig.lab.connection(SHAPED_V6, tls=rig.tls).open().fetch()


def used_connection(rig):
    return rig.used_connection().fetch()


def slow_backend(rig):
    return rig.new_connection().open().fetch(Request("/work?sleep_ms=100&bytes=2000"))


def download(rig):
    return rig.used_connection().fetch(Request(rig.nginx.add_file("photo", 300_000)))


def upload(rig):
    return rig.used_connection().fetch(Request("/photos", "POST", body=bytes(300_000)))


def closing_connection(rig):
    return rig.new_connection().open().fetch(Request(headers=[("Connection", "close")]))


def assert_total_is_the_clients(lab, nginx, tls, exchange):
    agent = lab.agent("--pid", nginx.pid)
    rig = Rig(lab, nginx, tls)
    lab.link.shape(ROUND_TRIP_MS, megabits_per_s=20)
    with lab.punctual(nginx):
        _warm_up, *responses = [exchange(rig) for _ in range(1 + TRIALS)]
    budgets = agent.stop(after_spans=rig.requests_made).budgets

    client_ms = median(response.total_ms for response in responses)
    error_ms = median(budgets[r.trace_id].total_ms - r.total_ms for r in responses)
    assert abs(error_ms) <= tolerance_ms(client_ms), (client_ms, budgets[responses[-1].trace_id])
    for budget in budgets.values():
        assert sum(budget.groups.values()) == pytest.approx(budget.total_ms, abs=0.5)


@pytest.mark.parametrize(
    "exchange",
    [
        new_connection,
        new_ipv6_connection,
        used_connection,
        slow_backend,
        download,
        upload,
        closing_connection,
    ],
)
def test_the_total_is_the_clients_time_to_the_last_byte(lab, nginx, tls, exchange):
    assert_total_is_the_clients(lab, nginx, tls, exchange)


def test_the_total_holds_when_accept_is_deferred(lab, tls):
    nginx = lab.nginx(Settings(defer_accept=True)).start()
    assert_total_is_the_clients(lab, nginx, tls, new_connection)
