"""Arguments, help and exit statuses."""

import re
import subprocess
from pathlib import Path

import pytest

from tests.cli.program import PROGRAM, throughline
from tests.cli.spans import Request, lines


def test_help_and_version_go_to_stdout() -> None:
    results = [throughline(*args) for args in (["--help"], ["explain", "--help"], ["--version"])]
    assert [(result.status, result.err) for result in results] == [(0, "")] * 3
    assert "explain" in results[0].out
    assert all(option in results[1].out for option in ("--trace", "--json", "--flame"))
    assert re.fullmatch(r"throughline \d+\.\d+\.\d+\n", results[2].out)


@pytest.mark.parametrize(
    ("args", "complaint"),
    [
        ([], "Usage:"),
        (["explian"], 'no command "explian"'),
        (["--verbose"], 'no option "--verbose"'),
        (["explain"], "needs a file"),
        (["explain", "-", "--colour"], 'no option "--colour"'),
        (["explain", "-", "-xy"], 'no option "-x"'),
        (["explain", "-", "--trace"], "--trace needs a value"),
        (["explain", "-", "--trace", "4bf9"], "32 hex digits"),
        (["explain", "-", "--trace", "g" * 32], "32 hex digits"),
        (["explain", "-", "--flame", "--json"], "name of a file"),
    ],
)
def test_wrong_usage_exits_2_and_points_to_help(args: list[str], complaint: str) -> None:
    result = throughline(*args, stdin=lines(Request()))
    assert (result.status, result.out) == (2, "")
    assert complaint in result.err
    assert "--help" in result.err


def test_an_unknown_trace_exits_1() -> None:
    result = throughline("explain", "-", "--trace", "ab" * 16, stdin=lines(Request()))
    assert (result.status, result.out) == (1, "")
    assert f"no trace {'ab' * 16}" in result.err


def test_a_flame_graph_that_cannot_be_written_exits_1(tmp_path: Path) -> None:
    target = tmp_path / "missing" / "flame.svg"
    result = throughline("explain", "-", "--json", "--flame", target, stdin=lines(Request()))
    assert result.status == 1
    assert f"{target}: No such file or directory" in result.err
    assert len(result.budgets()) == 1


def test_output_that_cannot_be_written_exits_1() -> None:
    with Path("/dev/full").open("wb") as full:
        done = subprocess.run(
            [PROGRAM, "explain", "-"],
            input=lines(Request()),
            stdout=full,
            stderr=subprocess.PIPE,
            text=True,
            check=False,
        )
    assert done.returncode == 1
    assert "cannot write the output: No space left" in done.stderr
