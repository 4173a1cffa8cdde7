"""One delay at a time: it must land in its own group, in full, and nowhere else."""

import os
from statistics import median

import pytest

from lab.nginx import Settings
from lab.scheduling import CLIENT_CORE, SERVER_CORE
from tests.live import injectors
from tests.live.checks import GROUPS, about, assert_usual_cause, median_groups, tolerance_ms
from tests.live.injectors import ROUND_TRIP_MS, Rig

TRIALS = 5

DELAYS = [
    (injectors.longer_link, 100, "network_distance"),
    (injectors.stalled_handshake, 300, "tls_handshake"),
    (injectors.late_accept, 300, "accept_backlog"),
    (injectors.overflowed_backlog, 300, "accept_backlog"),
    (injectors.stopped_worker, 300, "server_busy"),
    (injectors.cpu_hog, 300, "cpu_starved"),
    (injectors.slow_upstream, 300, "application"),
    (injectors.dropped_response, 1, "packet_loss"),
    (injectors.paused_reader, 600, "slow_reader"),
]

NON_DELAYS = [
    (injectors.delayed_ack, 1),
    (injectors.idle_between_requests, 1000),
    (injectors.idle_after_handshake, 1000),
    (injectors.idle_before_handshake, 1000),
]


def name_of(value):
    return getattr(value, "__name__", None)


@pytest.fixture
def nginx(lab):
    return lab.nginx(Settings(backlog=4)).start()


@pytest.fixture
def compare(lab, nginx, agent, tls, unavailable):
    """Alternates plain and delayed requests, checks each group, and returns the delayed budgets."""

    def run(injector, delay_ms):
        rig = Rig(lab, nginx, tls)
        lab.link.shape(ROUND_TRIP_MS)
        with lab.punctual(nginx):
            can_hog = CLIENT_CORE != SERVER_CORE and os.sched_getscheduler(0) == os.SCHED_FIFO
            if injector is injectors.cpu_hog and not can_hog:
                unavailable("a CPU hog needs two cores and real-time priority")
            pairs = [(injector(rig, 0), injector(rig, delay_ms)) for _ in range(TRIALS)]

        # The injector is checked first, so that its faults are not taken for the agent's.
        waited_ms = {group: median(waited(pair, group) for pair in pairs) for group in GROUPS}
        felt_ms = median(late.response.total_ms - plain.response.total_ms for plain, late in pairs)
        assert felt_ms == about(sum(waited_ms.values())), "the client felt another delay"

        budgets = agent.stop(after_spans=rig.requests_made).budgets
        assert_groups_grew_by_their_waits(pairs, budgets, waited_ms)
        return [budgets[late.response.trace_id] for _, late in pairs]

    return run


def waited(pair, group):
    plain, late = pair
    return late.waited_ms.get(group, 0) - plain.waited_ms.get(group, 0)


def assert_groups_grew_by_their_waits(pairs, budgets, waited_ms):
    baseline = median_groups([budgets[plain.response.trace_id] for plain, _ in pairs])
    smallest_wait_ms = min((abs(ms) for ms in waited_ms.values() if ms), default=0)

    def error_ms(pair, group):
        grew_ms = budgets[pair[1].response.trace_id].groups[group] - baseline[group]
        return grew_ms - waited(pair, group)

    errors_ms = {group: median(error_ms(pair, group) for pair in pairs) for group in GROUPS}
    allowed = {
        group: pytest.approx(0, abs=tolerance_ms(waited_ms[group] or smallest_wait_ms))
        for group in GROUPS
    }
    example = budgets[pairs[-1][1].response.trace_id]
    assert errors_ms == allowed, f"waited {waited_ms}\nbaseline {baseline}\ndelayed {example}"


@pytest.mark.parametrize(("injector", "delay_ms", "cause"), DELAYS, ids=name_of)
def test_a_delay_grows_its_group_alone_and_is_named_as_the_cause(
    compare, injector, delay_ms, cause
):
    assert_usual_cause(compare(injector, delay_ms), cause)


@pytest.mark.parametrize(("injector", "delay_ms"), NON_DELAYS, ids=name_of)
def test_time_that_no_request_waited_adds_nothing(compare, injector, delay_ms):
    assert_usual_cause(compare(injector, delay_ms), "network_distance")
