"""The waterfall and the overview of many requests."""

import random
import re
import unicodedata
from pathlib import Path

import pytest

from tests.cli.program import explain, in_terminal
from tests.cli.spans import MS, Request, export, line, lines, piece, random_request, slow_request

STYLE = re.compile("\x1b\\[[0-9;]*m")


def row(text: str, name: str) -> str:
    return next(each for each in text.splitlines() if each.split()[:1] == [name])


def widest(text: str) -> int:
    def columns(each: str) -> int:
        return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in each)

    return max(columns(each) for each in STYLE.sub("", text).splitlines())


@pytest.fixture
def slow_file(tmp_path: Path) -> Path:
    path = tmp_path / "slow.jsonl"
    path.write_text(lines(slow_request()))
    return path


def test_a_waterfall_gives_the_phases_the_groups_the_gaps_and_the_cause() -> None:
    text = explain(lines(slow_request())).out
    assert text.startswith(f"GET /v1/cart  200  800 ms\ntrace {slow_request().trace_id}")
    assert re.findall(r"^  ([a-z_]+) +([a-z]+) +(~?\d+) ms", text, re.MULTILINE) == [
        ("tcp_handshake", "network", "~130"),
        ("tls_handshake", "tls", "~200"),
        ("accept_queue", "queue", "300"),
        ("request_transit", "network", "~65"),
        ("application", "application", "40"),
        ("response_transit", "network", "~65"),
    ]
    assert "network 260 ms   tls 200 ms   queue 300 ms   application 40 ms" in row(text, "Groups")
    assert "no client span" in row(text, "Gaps")
    assert "waited 300 ms for accept, behind 41 connections." in row(text, "Cause")


def test_pieces_sit_at_their_times_under_the_axis_with_their_marks() -> None:
    request = Request(
        [
            piece("response_transit", 50, "estimated"),
            piece("application", 149.999),
            piece("run_queue", 0.001),
            piece("response_transit", 250, "loss"),
            piece("response_transit", 80),
        ]
    )
    text = explain(lines(request)).out
    axis = row(text, "0")
    left = axis.index("0")

    def bar(phase: str) -> str:
        return row(text, phase)[left:].replace("·", " ").rstrip()

    assert 100 - left == 53, "so that a cell is 10 ms"
    assert axis[left:].startswith("0         100 ms    200 ms")
    assert bar("response_transit") == "▒" * 5 + " " * 15 + "×" * 25 + "█" * 8
    assert bar("application") == " " * 5 + "█" * 15
    assert bar("run_queue") == " " * 20 + "▏"
    assert "▒ estimated" in text
    assert "× retransmission wait" in text


def test_a_request_without_a_response_shows_its_error() -> None:
    request = Request(status=None, facts={"error.type": "reset"})
    assert explain(lines(request)).out.startswith("GET /v1/cart  no status, reset  40 ms\n")


@pytest.mark.parametrize("columns", [40, 41, 59, 60, 71, 72, 75, 76, 80, 100, 160])
@pytest.mark.parametrize("count", [5, 50])
def test_any_requests_fit_the_width_and_keep_their_ids_whole(columns: int, count: int) -> None:
    rng = random.Random(columns)
    requests = [random_request(rng, number) for number in range(count)]
    requests[0].path = "/" + "日本語😀" * 50
    requests[0].pieces = [piece("application", 10**6)]
    text = explain(lines(*requests), COLUMNS=str(columns)).out
    assert columns - 10 < widest(text) <= columns
    assert requests[0].trace_id in text
    assert all("…" not in each for each in text.splitlines() if "/" not in each)


def test_the_width_is_that_of_columns_or_the_terminal_or_100(slow_file: Path) -> None:
    assert widest(in_terminal("explain", slow_file, columns=83)) == 83
    assert widest(in_terminal("explain", slow_file, columns=83, COLUMNS="64")) == 64
    assert widest(explain(slow_file.read_text()).out) == 100
    assert widest(explain(slow_file.read_text(), COLUMNS="wide").out) == 100


@pytest.mark.parametrize(
    ("env", "on_a_terminal", "in_a_pipe"),
    [
        ({}, True, False),
        ({"NO_COLOR": "1"}, False, False),
        ({"NO_COLOR": ""}, True, False),
        ({"TERM": "dumb"}, False, False),
        ({"FORCE_COLOR": "1"}, True, True),
        ({"CLICOLOR_FORCE": "1"}, True, True),
        ({"CLICOLOR_FORCE": "0"}, True, False),
        ({"FORCE_COLOR": "1", "NO_COLOR": "1"}, False, False),
    ],
)
def test_when_there_is_colour(
    env: dict[str, str], on_a_terminal: bool, in_a_pipe: bool, slow_file: Path
) -> None:
    assert ("\x1b" in in_terminal("explain", slow_file, columns=80, **env)) == on_a_terminal
    assert ("\x1b" in explain(slow_file.read_text(), **env).out) == in_a_pipe


def test_bars_are_coloured_by_group() -> None:
    text = explain(lines(slow_request()), FORCE_COLOR="1").out
    bars = re.findall("^  ([a-z_]+) .*?(\x1b\\[[0-9;]+m)[▒█]", text, re.MULTILINE)
    colours = dict(bars)
    assert colours["tcp_handshake"] == colours["request_transit"] == colours["response_transit"]
    assert len(set(colours.values())) == 4


@pytest.mark.parametrize("count", [1, 10])
def test_colour_adds_only_styles_and_a_file_adds_no_control_code(count: int) -> None:
    hostile = "\x1b]0;x\x07\r\n\x9b2J\u202e\x00"
    requests = [
        Request(number=number, method=hostile, path=hostile, facts={"error.type": hostile})
        for number in range(count)
    ]
    plain = explain(lines(*requests)).out
    assert plain.replace("\n", "").isprintable()
    assert STYLE.sub("", explain(lines(*requests), FORCE_COLOR="1").out) == plain


@pytest.fixture
def two_hundred() -> list[Request]:
    """Request n spends n ms in the application, and every 20th waits 500 + n ms for accept."""
    requests = [
        Request([piece("accept_queue", 500 + n)] * (n % 20 == 0) + [piece("application", n)], n)
        for n in range(1, 201)
    ]
    for request in requests:
        request.start_ns += random.Random(request.number).randrange(1000 * MS)
    return requests


def test_many_requests_lead_with_percentiles(two_hundred: list[Request]) -> None:
    text = explain(lines(*two_hundred)).out

    def figures(name: str) -> list[str]:
        return re.findall(r"\d+", row(text, name))

    assert text.startswith("200 requests\n")
    assert row(text, "phase").split() == ["phase", "requests", "p50", "p90", "p99", "max", "share"]
    assert figures("application") == ["200", "100", "180", "198", "200", "77"]
    assert figures("accept_queue") == ["10", "600", "680", "700", "700", "23"]
    assert figures("total") == ["200", "105", "189", "820", "900"]


def test_a_sample_is_summed_up_by_its_weights() -> None:
    quick = [Request([piece("application", 10)], n).span() for n in range(1, 5)]
    slow = [Request([piece("accept_queue", 900)], n).span() for n in range(5, 9)]
    for span in quick:
        weight = {"key": "throughline.sampling.weight", "value": {"doubleValue": 24}}
        span["attributes"].append(weight)
    text = explain(line(export(quick + slow))).out

    assert text.startswith("100 requests, estimated from 8\n")
    assert re.findall(r"\d+", row(text, "total")) == ["100", "10", "10", "900", "900"]
    assert re.search(r"accept_backlog +4 +4%", text)


def test_many_requests_count_causes_and_name_the_slowest(two_hundred: list[Request]) -> None:
    text = explain(lines(*two_hundred)).out
    causes, slowest = text.split("Causes\n")[1].split("Slowest\n")
    assert re.findall(r"(\w+) +(\d+) +\d+%", causes) == [
        ("application", "190"),
        ("accept_backlog", "10"),
    ]
    assert re.findall(r"(\d+) ms +accept_backlog +(\w{32})", slowest) == [
        (str(500 + 2 * n), Request(number=n).trace_id) for n in (200, 180, 160, 140, 120)
    ]
    assert "--trace" in slowest


def test_every_request_of_a_chosen_trace_gets_a_waterfall() -> None:
    trace_id = Request().trace_id
    spans = [Request(number=number).span() | {"traceId": trace_id} for number in range(8)]
    assert explain(line(export(spans)), "--trace", trace_id).out.count("  Cause ") == 8
