"""Ways to see what the agent has done to a host, and to wait for it."""

import json
from pathlib import Path

from lab.clock import wait_for
from lab.network import DIRECT
from tests.live.checks import assert_one_span_each
from tests.live.commands import run_agent


def wait_to_repeat(agent, text, times):
    wait_for(f"the agent to say {text!r}", lambda: agent.process.stderr.count(text) >= times)


def assert_traced(lab, agent, port=443):
    """Stops the agent, which must report one new request and nothing else."""
    response = lab.connection(DIRECT, port).open().fetch()
    assert_one_span_each(agent.stop(after_spans=1), [response])


def is_probed(pid, file):
    """Whether the code that a process has mapped from a file differs from that file."""
    proc = Path(f"/proc/{pid}")
    mappings = (line.split() for line in (proc / "maps").read_text().splitlines())
    span, _, offset, *_ = next(m for m in mappings if "x" in m[1] and str(file) in m)
    start, end = (int(address, 16) for address in span.split("-"))
    on_disk = (proc / f"map_files/{start:x}-{end:x}").read_bytes()[int(offset, 16) :][: end - start]
    with (proc / "mem").open("rb", buffering=0) as memory:
        memory.seek(start)
        return memory.read(len(on_disk)) != on_disk


def doctor(lab, *arguments, status=0, **how):
    """The lines of `doctor --json`: checks by name, then lists of the hooks and the servers."""
    done = run_agent(lab, "doctor", "--json", *arguments, **how)
    assert done.returncode == status, done.stdout + done.stderr
    lines = [json.loads(line) for line in done.stdout.splitlines()]
    checks, hooks, servers = (
        [line for line in lines if line["kind"] == kind] for kind in ("check", "hook", "server")
    )
    return {check["name"]: check for check in checks}, hooks, servers
