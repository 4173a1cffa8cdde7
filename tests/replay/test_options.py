"""The values that flags take, and the confinement of a replay. None of this needs root."""

import subprocess
from pathlib import Path

import pytest

from lab import paths
from lab.clock import wait_for
from tests.replay.recording import header, run_agent


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        *((f"--sample {rate}", "from 0 to 1") for rate in ("1.5", "-0.1", "nan", "5%", "0x1", ".")),
        *((f"--keep-slower-than {t}", "with its unit") for t in ("5", "-1s", "ms", "1e99h", "1d")),
        *((f"--pod {pod}", "NAMESPACE/GLOB") for pod in ("api", "/api", "shop/", "a/b/c")),
        *(
            (f"--metrics {address}", "127.0.0.1:9464")
            for address in (
                "9464",
                ":0",
                ":70000",
                "::1:9464",
                "[::1:9464",
                "[]:1",
                "a" * 99 + ":1",
            )
        ),
        ("--route users", "'users'"),
        ("--ignore-path health", "'health'"),
        ("--omit cookie", "user-agent"),
        ("--port 80 --metrics :80", "different ports"),
        ("--replay x --metrics :9464", "--replay takes no --metrics"),
        ("--replay x --record y", "--replay takes no --record"),
        ("--replay x --no-tls", "--replay takes no --no-tls"),
        ("--replay x --json", "--replay takes no --json"),
        ("doctor --output x", "doctor takes no --output"),
        ("doctor now", "unexpected argument 'now'"),
        ("--json", "only for doctor"),
    ],
)
def test_a_wrong_value_is_named_with_what_would_be_right(arguments, message):
    result = run_agent(*arguments.split())
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr and "--help" in result.stderr


@pytest.mark.parametrize(
    "arguments",
    [
        *(f"--sample {rate}" for rate in ("0", "1", ".5", "1e-3")),
        *(f"--keep-slower-than {duration}" for duration in ("0", "250ms", "1.5s", "2m", "10us")),
        "--route /users/{id} --route /files/** --ignore-path /health --no-mask",
        "--omit path --omit client",
    ],
)
def test_a_replay_takes_the_privacy_and_sampling_flags(arguments):
    result = run_agent("--replay", "-", *arguments.split(), stdin=header())
    assert result.returncode == 0, result.stderr


def test_a_replay_is_confined_before_it_reads_an_event():
    def status(pid):
        pairs = (
            line.partition(":") for line in Path(f"/proc/{pid}/status").read_text().split("\n")
        )
        return {key: value.strip() for key, _, value in pairs}

    filters = int(status("self")["Seccomp_filters"])
    with subprocess.Popen([paths.AGENT, "--replay", "-"], stdin=subprocess.PIPE) as agent:
        agent.stdin.write(header())
        agent.stdin.flush()
        wait_for("the filter", lambda: int(status(agent.pid)["Seccomp_filters"]) > filters)
        confined = status(agent.pid)

    assert (int(confined["CapPrm"], 16), confined["NoNewPrivs"]) == (0, "1")
    assert "0" not in confined["Uid"].split()
    assert agent.returncode == 0
