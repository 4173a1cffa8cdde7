"""The live tests, at their usual tolerances, on Debian's kernels under emulation."""

import os
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from lab import paths
from lab.process import run
from lab.vm import debian
from lab.vm.machine import MACHINES, boot

ACCURACY = ("test_injected_delays.py", "test_totals.py")
COMPLETENESS = ("test_volume.py", "test_hooks.py", "test_interfaces.py")
SMOKE = ("test_kernel.py",)

# A guest has one core, and the CPU hog needs two. TLS's version is nothing to the kernel.
SELECTION = "not cpu_hog and not TLS1.2"

OLDER = {
    "packets": "classic tc",
    "accept": "kprobe security_sock_graft",
    "receive": "kprobe tcp_recvmsg, tracepoint tcp_rcv_space_adjust",
    "TLS": "uprobe events",
}
NEWER = OLDER | {"packets": "tcx", "receive": "tracepoint sock_recv_length", "TLS": "uprobe_multi"}

RUNS = {
    "5.10": (SMOKE + ACCURACY + COMPLETENESS, OLDER),
    "6.1": (SMOKE + ACCURACY + COMPLETENESS, OLDER),
    "6.12": (SMOKE + ACCURACY + COMPLETENESS, NEWER),
    "6.1-arm64": (SMOKE, OLDER),
}


def run_tests_on(name):
    files, _ = RUNS[name]
    runner = ("python3", "-m", "pytest", "-q", "--capture=no", "--tb=short", "-k", SELECTION)
    tests = (f"tests/live/{file}" for file in files)
    return boot(MACHINES[name], ["python3", "-m", "lab.isolate", *runner, *tests])


@pytest.fixture(scope="module")
def outcomes(request):
    """The selected machines run side by side, since a busy host cannot disturb their clocks."""
    if not debian.mirror():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("the guests need a Debian host")
    names = [i.callspec.params["name"] for i in request.session.items if i.module is request.module]
    run(paths.ROOT / "scripts/setup", "kernels")
    for architecture in {MACHINES[name].architecture for name in names}:
        debian.root(architecture)
        run(paths.ROOT / "scripts/build", "arm64" if architecture == "arm64" else "default")
    with ThreadPoolExecutor(len(names)) as pool:
        yield {name: pool.submit(run_tests_on, name) for name in names}


@pytest.mark.parametrize("name", RUNS)
def test_the_agent_is_right_on(outcomes, name):
    outcome = outcomes[name].result()
    hooks = dict(re.findall(r"hook for (\w+): (.*)", outcome.console))

    assert outcome.status == 0, outcome.console
    assert f"guest: Linux {name.removesuffix('-arm64')}." in outcome.console
    assert hooks.items() >= RUNS[name][1].items()
    assert "WARNING:" not in outcome.console, "the kernel complained"
