"""The table of examples in docs/budget.md, measured: a 100 ms round trip and a small reply."""

from statistics import median

import pytest

from lab.clock import now_ms
from tests.live import injectors
from tests.live.checks import about, assert_usual_cause, median_groups
from tests.live.injectors import HANDSHAKE_ROUND_TRIPS, Rig

TRIALS = 3
ROUND_TRIP_MS = 100
TABLE_HANDSHAKE_COMPUTE_MS = 2

# The injector and its delay, the TLS version; then network, tls, queue, application and the cause.
EXAMPLES = [
    (injectors.healthy_new_connection, 0, "1.3", (200, 102, 0, 1), "network_distance"),
    (injectors.healthy_new_connection, 0, "1.2", (200, 202, 0, 1), "network_distance"),
    (injectors.healthy_used_connection, 0, "1.3", (100, 0, 0, 1), "network_distance"),
    (injectors.late_accept, 300, "1.3", (200, 102, 300, 1), "accept_backlog"),
    (injectors.stopped_worker, 300, "1.3", (100, 0, 300, 1), "server_busy"),
    (injectors.slow_upstream, 300, "1.3", (100, 0, 0, 301), "application"),
    (injectors.stalled_handshake, 200, "1.3", (200, 302, 0, 1), "tls_handshake"),
]


def handshake_compute_ms(lab, tls):
    """What this host's cryptography adds to a handshake, by the client's clock."""
    connection = lab.connection(tls=tls).connect()
    began_ms = now_ms()
    connection.handshake()
    return now_ms() - began_ms - HANDSHAKE_ROUND_TRIPS[tls] * ROUND_TRIP_MS


@pytest.mark.parametrize(
    ("injector", "delay_ms", "version", "row", "cause"),
    EXAMPLES,
    ids=[f"{injector.__name__}-TLS{version}" for injector, _, version, _, _ in EXAMPLES],
)
def test_a_documented_example_is_what_the_agent_measures(
    lab, nginx, agent, injector, delay_ms, version, row, cause
):
    network_ms, tls_ms, queue_ms, application_ms = row
    rig = Rig(lab, nginx, version)
    lab.link.shape(ROUND_TRIP_MS)
    with lab.punctual(nginx):
        if tls_ms:
            compute_ms = median(handshake_compute_ms(lab, version) for _ in range(TRIALS))
            tls_ms += compute_ms - TABLE_HANDSHAKE_COMPUTE_MS
        trials = [injector(rig, delay_ms) for _ in range(TRIALS)]
    capture = agent.stop(after_spans=rig.requests_made)

    budgets = [capture.budgets[trial.response.trace_id] for trial in trials]
    assert median_groups(budgets) == {
        "device": about(0),
        "network": about(network_ms),
        "tls": about(tls_ms),
        "queue": about(queue_ms),
        "application": about(application_ms),
        "unexplained": about(0),
    }
    assert_usual_cause(budgets, cause)
