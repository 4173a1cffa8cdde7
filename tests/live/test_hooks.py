"""Where the kernel refuses a hook the next best is taken, and no probe harms its target."""

import re
import sys
from pathlib import Path

import pytest

from lab import host
from lab.network import DIRECT
from lab.refuse import refusing
from tests.live.checks import assert_nothing_lost, assert_one_span_each
from tests.live.commands import run_agent

# Runs a command under a filter that kills it for the system call that x86-64's return probes make.
UNDER_SECCOMP = """
import ctypes, os, sys
ALLOW, KILL_PROCESS, URETPROBE = 0x7FFF0000, 0x80000000, 335
seccomp = ctypes.CDLL("libseccomp.so.2")
seccomp.seccomp_init.restype = ctypes.c_void_p
rules = ctypes.c_void_p(seccomp.seccomp_init(ALLOW))
assert seccomp.seccomp_rule_add(rules, ctypes.c_uint(KILL_PROCESS), URETPROBE, 0) == 0
assert seccomp.seccomp_load(rules) == 0
os.execvp(sys.argv[1], sys.argv[1:])
"""


def agent_without(lab, nginx, *refused):
    with refusing(*refused):
        return lab.agent("--pid", nginx.pid, "--verbose")


def hooks_of(agent):
    return dict(re.findall(r"hook for (\w+): (.*)", agent.process.stderr))


def assert_traces(lab, agent):
    connections = [lab.connection(DIRECT).open() for _ in range(3)]
    responses = [connection.fetch() for connection in connections * 3]
    capture = agent.stop(after_spans=len(responses))
    assert_one_span_each(capture, responses)
    assert_nothing_lost(capture)


@pytest.mark.parametrize(
    ("refused", "purpose", "hook"),
    [
        ("tcx", "packets", "classic tc"),
        ("uprobe_multi", "TLS", "uprobe events"),
        ("on_graft", "accept", "tracepoint sys_exit"),
        ("on_receive on_recvmsg", "receive", "tracepoint tcp_rcv_space_adjust"),
    ],
)
def test_the_next_best_hook_stands_in(lab, nginx, refused, purpose, hook):
    agent = agent_without(lab, nginx, refused)

    assert hooks_of(agent)[purpose] == hook
    assert_traces(lab, agent)


@pytest.mark.parametrize(
    ("refused", "purpose"),
    [
        ("on_graft on_syscall_exit", "accept"),
        ("on_state_change", "established"),
        ("on_fork", "fork"),
    ],
)
def test_the_rest_run_when_an_optional_program_fails_to_load(lab, nginx, refused, purpose):
    agent = agent_without(lab, nginx, refused)

    assert f"warning: this kernel allows no hook for {purpose}" in agent.process.stderr
    assert purpose not in hooks_of(agent)
    assert_traces(lab, agent)


def test_a_needed_program_that_fails_to_load_is_named(lab, nginx):
    with refusing("on_destroy"):
        result = run_agent(lab, "--pid", nginx.pid)

    assert result.returncode == 1
    assert "this kernel cannot run the probes (close)" in result.stderr


def test_a_server_under_seccomp_is_traced_and_unharmed(lab, monkeypatch):
    nginx = lab.nginx()
    plainly = lab.network.server.command
    with monkeypatch.context() as patch:
        patch.setattr(
            lab.network.server,
            "command",
            lambda *command: plainly(sys.executable, "-c", UNDER_SECCOMP, *command),
        )
        nginx.start()
    (worker,) = nginx.workers
    assert "Seccomp:\t2" in Path(f"/proc/{worker}/status").read_text()

    assert_traces(lab, lab.agent("--pid", nginx.pid))
    assert {entry.worker for entry in nginx.access_log(at_least=1)} == {worker}


def test_no_return_probe_is_set_where_seccomp_would_see_it(lab, nginx):
    with refusing("uretprobe"):
        if b"_sys_uretprobe\0" in host.BTF.read_bytes():
            result = run_agent(lab, "--pid", nginx.pid)
            assert result.returncode == 1
            assert "can kill a process that runs under seccomp" in result.stderr
        else:  # Return probes make no system call here, so there is nothing to fear.
            assert_traces(lab, lab.agent("--pid", nginx.pid))
