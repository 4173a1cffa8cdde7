"""The least that must work on any kernel and processor."""

from lab.messages import Request
from lab.network import DIRECT
from lab.nginx import Settings
from tests.live.checks import assert_nothing_lost, assert_one_span_each


def test_a_request_is_traced_with_every_hook(lab, nginx):
    agent = lab.agent("--pid", nginx.pid, "--verbose")
    response = lab.connection(DIRECT).open().fetch(Request("/status/404"))
    capture = agent.stop(after_spans=1)

    print(agent.process.stderr)  # Names the hooks, for whoever runs this on another kernel.
    assert "no hook" not in agent.process.stderr
    assert_one_span_each(capture, [response])
    assert_nothing_lost(capture)
    assert "throughline.gaps" not in capture.requests[response.trace_id].attributes


def test_a_request_is_traced_without_tls(lab):
    nginx = lab.nginx(Settings(tls=False)).start()
    agent = lab.agent("--pid", nginx.pid, "--no-tls")
    response = lab.connection(DIRECT, tls=None).open().fetch(Request("/status/404"))
    capture = agent.stop(after_spans=1)

    assert_one_span_each(capture, [response])
    assert_nothing_lost(capture)
