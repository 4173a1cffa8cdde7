"""When the agent cannot run, its message names the cause and the way out."""

import re

from lab import host
from tests.live.commands import hiding, run_agent

FAILURE, WRONG_USAGE = 1, 2


def assert_refused(result, status, cause, way_out):
    assert (result.returncode, result.stdout) == (status, ""), result.stderr
    assert re.search(cause, result.stderr, re.IGNORECASE), result.stderr
    assert re.search(way_out, result.stderr, re.IGNORECASE), result.stderr
    assert not re.search(r"\bready\b|Sanitizer|runtime error:", result.stderr)


def test_without_privileges_it_asks_for_them(lab, nginx):
    result = run_agent(lab, "--pid", nginx.pid, unprivileged=True)
    assert_refused(result, FAILURE, cause="privilege|permi|capabilit", way_out="sudo|root")


def test_without_btf_it_names_the_kernel_option(lab, nginx):
    result = run_agent(lab, "--pid", nginx.pid, wrapper=hiding(host.BTF.parent))
    assert_refused(result, FAILURE, cause=str(host.BTF), way_out="CONFIG_DEBUG_INFO_BTF")


def test_a_pid_that_does_not_exist_is_named(lab):
    result = run_agent(lab, "--pid", 4_000_000)
    assert_refused(result, FAILURE, cause="4000000", way_out=r"--exe|--port|pgrep|pidof|\bps\b")


def test_with_no_target_it_lists_the_kinds(lab):
    assert_refused(run_agent(lab), WRONG_USAGE, cause="target", way_out="--port")


def test_a_file_that_is_no_recording_is_named(lab):
    notes = lab.folder("notes") / "notes.txt"
    notes.write_text("Not a recording.\n" * 100)
    result = run_agent(lab, "--replay", notes, "--output", "-")
    assert_refused(result, FAILURE, cause=str(notes), way_out="--record")


def test_a_recording_never_overwrites_a_file(lab, nginx):
    existing = lab.folder("recording") / "events"
    existing.write_text("precious")
    result = run_agent(lab, "--pid", nginx.pid, "--record", existing)

    assert_refused(result, FAILURE, cause=str(existing), way_out="exists|remove|another")
    assert existing.read_text() == "precious"
