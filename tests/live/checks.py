"""Assertions that several files share."""

from statistics import median

import pytest

GROUPS = ("device", "network", "tls", "queue", "application", "unexplained")


def tolerance_ms(duration_ms):
    """The accuracy that the project promises: 5% or 3 ms, whichever is more."""
    return max(0.05 * abs(duration_ms), 3)


def about(duration_ms):
    return pytest.approx(duration_ms, abs=tolerance_ms(duration_ms))


def median_groups(budgets):
    return {group: median(budget.groups[group] for budget in budgets) for group in GROUPS}


def assert_usual_cause(budgets, cause):
    causes = [budget.cause for budget in budgets]
    assert causes.count(cause) > len(causes) / 2, f"expected {cause}, got {causes}"


def assert_one_span_each(capture, responses):
    """Each response has a span that describes it, and there is no other span."""
    seen = {
        trace_id: (span.parent_id, span.attributes["http.request.method"], span.path, span.status)
        for trace_id, span in capture.requests.items()
    }
    sent = {
        r.trace_id: (r.request.parent_id, r.request.method, r.request.path, r.status)
        for r in responses
    }
    assert len(seen) == len(sent), capture.counts
    assert [(id_, seen.get(id_), sent[id_]) for id_ in sent if seen.get(id_) != sent[id_]][:5] == []


def assert_nothing_lost(capture):
    losses = ("events_lost", "requests_dropped", "requests_unfinished", "requests_aborted")
    assert {key: capture.counts[key] for key in losses} == dict.fromkeys(losses, 0)
    assert capture.counts["malformed"] == 0
    assert capture.counts["spans"] == len(capture.requests)
