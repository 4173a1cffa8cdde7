"""The agent traces its target, all of it, and nothing else.

Every nginx here loads the same libssl, so only the agent's filters keep a bystander out.
"""

import pytest

from lab.clock import wait_for
from lab.messages import Request
from lab.network import DIRECT
from lab.nginx import Settings
from lab.process import family
from tests.live.checks import assert_one_span_each
from tests.live.host.cgroups import VERSIONS, scratch_cgroup

SHOP, SHOP_ADMIN, BLOG, WIKI = PORTS = (443, 8443, 9443, 10443)


@pytest.fixture
def shop(lab):
    return lab.nginx(Settings(ports=(SHOP, SHOP_ADMIN)))


@pytest.fixture
def blog(lab):
    return lab.nginx(Settings(ports=(BLOG,))).start()


@pytest.fixture
def ports_traced(lab, blog):
    """Sends a request to every port, and returns the ports of which the agent reported one."""
    lab.nginx(Settings(ports=(WIKI,))).start()

    def run(agent):
        responses = {port: lab.connection(DIRECT, port).open().fetch() for port in PORTS}
        capture = agent.stop()
        traced = {port: r for port, r in responses.items() if r.trace_id in capture.requests}
        assert_one_span_each(capture, traced.values())
        assert len(capture.spans) == len(traced)
        return set(traced)

    return run


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("--port 443", {SHOP}),
        ("--pid {shop.pid}", {SHOP, SHOP_ADMIN}),
        ("--pid {shop.workers[0]}", {SHOP, SHOP_ADMIN}),
        ("--exe {shop.exe}", {SHOP, SHOP_ADMIN}),
    ],
)
def test_each_kind_of_target_leaves_bystanders_out(lab, shop, ports_traced, target, expected):
    arguments = target.format(shop=shop.start()).split()
    assert ports_traced(lab.agent(*arguments)) == expected


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("--port 443 --port 9443", {SHOP, BLOG}),
        ("--pid {shop.pid} --pid {blog.pid}", {SHOP, SHOP_ADMIN, BLOG}),
        ("--exe {shop.exe} --exe {blog.exe}", {SHOP, SHOP_ADMIN, BLOG}),
    ],
)
def test_repeats_of_one_kind_widen_the_target(lab, shop, blog, ports_traced, target, expected):
    arguments = target.format(shop=shop.start(), blog=blog).split()
    assert ports_traced(lab.agent(*arguments)) == expected


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("--pid {shop.pid} --port 8443", {SHOP_ADMIN}),
        ("--exe {shop.exe} --port 443 --port 9443", {SHOP}),
        ("--pid {shop.pid} --pid {blog.pid} --exe {blog.exe}", {BLOG}),
        ("--pid {shop.pid} --port 9443", set()),
    ],
)
def test_different_kinds_narrow_the_target(lab, shop, blog, ports_traced, target, expected):
    arguments = target.format(shop=shop.start(), blog=blog).split()
    assert ports_traced(lab.agent(*arguments)) == expected


@pytest.fixture(params=VERSIONS)
def cgroup(request, shop):
    with scratch_cgroup(request.param) as folder:
        yield folder
        shop.close()


@pytest.mark.parametrize("below", [".", "web/workers"])
def test_a_cgroup_target_leaves_bystanders_out(lab, shop, cgroup, ports_traced, below):
    (cgroup / below).mkdir(parents=True, exist_ok=True)
    for pid in family(shop.start().pid):
        (cgroup / below / "cgroup.procs").write_text(str(pid))
    assert ports_traced(lab.agent("--cgroup", cgroup)) == {SHOP, SHOP_ADMIN}


@pytest.mark.parametrize("target", ["--port 443", "--exe {shop.exe}"])
def test_a_server_that_starts_after_the_agent_is_traced(lab, shop, target):
    agent = lab.agent(*target.format(shop=shop).split())
    warning = agent.process.stderr
    assert "warning" in warning.lower()

    shop.start()
    wait_for("the agent to notice", lambda: "tracing" in agent.process.stderr[len(warning) :])
    response = lab.connection(DIRECT).open().fetch()
    assert_one_span_each(agent.stop(after_spans=1), [response])


def test_a_worker_that_replaces_another_is_traced(lab, nginx, agent):
    nginx.reload()

    def traced_request():
        lab.connection(DIRECT).open().fetch(Request("/status/201"))
        return agent.wait_for_spans(1, timeout_s=0.3)

    wait_for("a span from the new worker", traced_request)
    assert {span.attributes["process.pid"] for span in agent.stop().spans} == set(nginx.workers)
