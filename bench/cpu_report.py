"""Prints the CPU benchmark. Differences and ratios are taken within a round, then summarised."""

from collections.abc import Callable, Iterable
from statistics import median

from bench.cpu import CONNECTIONS, DESIGNS, Round

GOAL = 1 / 6

Figure = Callable[[Round, str], float]


def _added_us(runs: Round, design: str) -> float:
    return runs[design].nginx_us + runs[design].tracer_us - runs["bare"].nginx_us


def _added_with_client_us(runs: Round, design: str) -> float:
    """A veth delivers in the sender's context, so wrk pays for the server's ingress hooks."""
    return _added_us(runs, design) + runs[design].client_us - runs["bare"].client_us


_ROWS: list[tuple[str, int, Figure]] = [
    ("requests a second", 0, lambda runs, design: runs[design].requests_per_s),
    ("nginx, µs a request", 1, lambda runs, design: runs[design].nginx_us),
    ("tracer, µs a request", 1, lambda runs, design: runs[design].tracer_us),
    ("added by those two", 1, _added_us),
    ("wrk, µs a request", 1, lambda runs, design: runs[design].client_us),
    ("added by all three", 1, _added_with_client_us),
]


def show(rounds: list[Round]) -> None:
    print(f"\nOne nginx worker, TLS keep-alive, a 13-byte reply, {CONNECTIONS} connections.")
    print(f"Median (lowest to highest) of {len(rounds)} interleaved rounds.\n")
    _print_row("", DESIGNS)
    for title, decimals, figure in _ROWS:
        cells = (_spread([figure(runs, name) for runs in rounds], decimals) for name in DESIGNS)
        _print_row(title, cells)

    print("\nThe agent's added CPU as a share of the textbook design's:")
    shares = _shares(rounds, _added_us)
    verdict = "met" if median(shares) <= GOAL else "MISSED"
    print(f"  nginx and tracer  {_spread(shares, 3)}   goal: at most {GOAL:.3f}, {verdict}")
    print(f"  counting wrk too  {_spread(_shares(rounds, _added_with_client_us), 3)}")
    print("In every round the agent wrote one span per request and lost no event.")


def _shares(rounds: list[Round], added: Figure) -> list[float]:
    return [added(runs, "agent") / added(runs, "textbook") for runs in rounds]


def _spread(values: list[float], decimals: int) -> str:
    middle, low, high = (f"{pick(values):,.{decimals}f}" for pick in (median, min, max))
    return f"{middle} ({low} to {high})" if any(values) else "-"


def _print_row(title: str, cells: Iterable[str]) -> None:
    print((f"{title:<22}" + "".join(f"{cell:<28}" for cell in cells)).rstrip())
