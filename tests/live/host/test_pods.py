"""Pods, laid out in cgroups and /var/log as the kubelet would lay them out."""

import json
import os
import uuid
from contextlib import ExitStack
from pathlib import Path

import pytest

from lab.clock import sleep_ms
from lab.process import run
from tests.live.checks import assert_one_span_each
from tests.live.host.cgroups import scratch_cgroup
from tests.live.host.observing import doctor, wait_to_repeat
from tests.live.host.programs import make_image

LAYOUTS = {
    "v1": "kubepods/burstable/pod{uid}/{id}",
    "v2": "kubepods.slice/kubepods-pod{uid_}.slice/cri-containerd-{id}.scope",
}


class Pod:
    def __init__(self, namespace, name):
        self.namespace, self.name = namespace, name
        self.uid, self.id = str(uuid.uuid4()), os.urandom(32).hex()

    def write_logs(self):
        Path(f"/var/log/pods/{self.namespace}_{self.name}_{self.uid}/web-tls").mkdir(parents=True)
        Path(f"/var/log/containers/{self.name}_{self.namespace}_web-tls-{self.id}.log").touch()


@pytest.fixture(params=LAYOUTS)
def start_pod(request, lab, build, start_container):
    """The lab's mount namespace gets a /var/log of its own."""
    image = make_image(lab, build.whole)
    with ExitStack() as cleanup:
        top = cleanup.enter_context(scratch_cgroup(request.param))
        run("mount", "-t", "tmpfs", "none", "/var/log")
        cleanup.callback(run, "umount", "--lazy", "/var/log")
        Path("/var/log/containers").mkdir()

        def start(namespace, name, with_logs=True):
            pod = Pod(namespace, name)
            layout = LAYOUTS[request.param]
            cgroup = top / layout.format(uid=pod.uid, uid_=pod.uid.replace("-", "_"), id=pod.id)
            cgroup.mkdir(parents=True)
            if with_logs:
                pod.write_logs()
            pod.container = start_container(image, cgroup)
            cleanup.callback(pod.container.close)
            return pod

        yield start


def resources(capture):
    """The resource attributes that are text, by trace id."""
    return {
        span["traceId"]: {
            pair["key"]: pair["value"].get("stringValue")
            for pair in group["resource"]["attributes"]
        }
        for line in capture.output.read_text().splitlines()
        for group in json.loads(line)["resourceSpans"]
        for scope in group["scopeSpans"]
        for span in scope["spans"]
    }


def assert_named(capture, response, pod, service):
    expected = {
        "service.name": service,
        "k8s.namespace.name": pod.namespace,
        "k8s.pod.name": pod.name,
        "k8s.pod.uid": pod.uid,
        "k8s.container.name": "web-tls",
        "container.id": pod.id,
    }
    resource = resources(capture)[response.trace_id]
    assert {key: resource.get(key) for key in expected} == expected


def test_a_replaced_pod_is_followed_and_its_neighbours_left_out(lab, start_pod):
    old = start_pod("shop", "cart-7d9f8b6c5d-x2x4z")
    neighbours = [start_pod("shop", "search-0"), start_pod("staging", old.name)]
    agent = lab.agent("--pod", "shop/cart-*")
    first = old.container.fetch()
    agent.wait_for_spans(1)

    old.container.close()
    new = start_pod("shop", "cart-5c689d88b-qwrtp", with_logs=False)
    sleep_ms(1200)  # The agent meets the pod before it has a name.
    new.write_logs()
    wait_to_repeat(agent, "tracing server", 2)
    second = new.container.fetch()
    for neighbour in neighbours:
        neighbour.container.fetch()

    capture = agent.stop(after_spans=2)
    assert_one_span_each(capture, [first, second])
    assert_named(capture, first, old, "cart")
    assert_named(capture, second, new, "cart")


def test_a_pod_is_named_under_any_kind_of_target(lab, start_pod):
    pod = start_pod("shop", "search-0")
    agent = lab.agent("--pid", pod.container.pid)
    response = pod.container.fetch()
    assert_named(agent.stop(after_spans=1), response, pod, "search")


def test_doctor_lists_the_pods_that_match(lab, start_pod):
    pod = start_pod("shop", "search-0")
    start_pod("shop", "cart-0")
    checks, _, (server,) = doctor(lab, "--pod", "shop/search-*")
    assert checks["pods"]["status"] == "ok"
    keys = ("pid", "service", "namespace", "pod", "container", "container_id")
    expected = [pod.container.pid, "search", "shop", "search-0", "web-tls", pod.id]
    assert [server[key] for key in keys] == expected
