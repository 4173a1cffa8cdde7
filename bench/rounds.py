"""Interleaved rounds, and their summary. Differences and ratios are taken within a round."""

import sys
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate
from math import comb
from statistics import median
from typing import TypeVar

from bench.load import Run

T = TypeVar("T")

# The runs of one round by design, of which one is "bare".
Round = dict[str, Run]

_DOUBT = 0.05


def interleave(
    title: str, count: int, designs: Sequence[str], run: Callable[[str], T]
) -> list[dict[str, T]]:
    """Each round starts with the next design, so that none always follows the same one."""
    print(f"{title}: {count} rounds", file=sys.stderr)
    firsts = (number % len(designs) for number in range(count))
    return [{name: run(name) for name in [*designs[first:], *designs[:first]]} for first in firsts]


def added_inside_us(runs: Round, design: str = "agent") -> float:
    return runs[design].server_us - runs["bare"].server_us


def added_us(runs: Round, design: str = "agent") -> float:
    return added_inside_us(runs, design) + runs[design].tracer_us


def added_with_client_us(runs: Round, design: str = "agent") -> float:
    """A veth delivers in the sender's context, so the client pays for the ingress hooks."""
    return added_us(runs, design) + runs[design].client_us - runs["bare"].client_us


def print_table(rounds: list[Round], server: str, each: str = "request") -> None:
    rows: list[tuple[str, int, Callable[[Round, str], float]]] = [
        (f"{each}s a second", 0, lambda runs, design: runs[design].per_s),
        (f"{server}, µs a {each}", 1, lambda runs, design: runs[design].server_us),
        (f"tracer, µs a {each}", 1, lambda runs, design: runs[design].tracer_us),
        ("added by those two", 1, added_us),
        (f"client, µs a {each}", 1, lambda runs, design: runs[design].client_us),
        ("added by all three", 1, added_with_client_us),
    ]
    print(f"Median (lowest to highest) of {len(rounds)} interleaved rounds.\n")
    _print_row("", rounds[0])
    for title, decimals, figure in rows:
        columns = ([figure(runs, design) for runs in rounds] for design in rounds[0])
        _print_row(title, (_spread(column, decimals) for column in columns))


def print_ratio(title: str, ratios: Iterable[float], goal: float | None = None) -> None:
    ordered = sorted(ratios)
    line = f"  {title:<20}{_spread(ordered, 3):<28}"
    if outside := _rank_of_confidence(len(ordered)):
        line += f"median within {ordered[outside - 1]:.3f} to {ordered[-outside]:.3f} at 95%   "
    if goal is not None:
        line += f"goal: at most {goal:.3f}, {'met' if median(ordered) <= goal else 'MISSED'}"
    print(line.rstrip())


def print_shares(rounds: list[Round], rival: str, goal: float) -> None:
    """The agent's added CPU as a share of another design's."""
    inner = (added_us(runs) / added_us(runs, rival) for runs in rounds)
    whole = (added_with_client_us(runs) / added_with_client_us(runs, rival) for runs in rounds)
    print_ratio("server and tracer", inner, goal)
    print_ratio("with the client", whole)


def _rank_of_confidence(count: int) -> int:
    """The sign test's: the values of this rank from either end bracket the true median.

    It is 0 where there are too few values to say.
    """
    tails = accumulate(comb(count, below) / 2**count for below in range(count))
    return sum(tail <= _DOUBT / 2 for tail in tails)


def _spread(values: list[float], decimals: int) -> str:
    middle, low, high = (f"{pick(values):,.{decimals}f}" for pick in (median, min, max))
    return f"{middle} ({low} to {high})" if any(values) else "-"


def _print_row(title: str, cells: Iterable[str]) -> None:
    print((f"{title:<22}" + "".join(f"{cell:<28}" for cell in cells)).rstrip())
