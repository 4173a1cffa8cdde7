"""What the agent costs: CPU beside other designs and beside no tracing, and memory at scale.

It exits with 1 if a measurement is unsound, as when spans were lost. A missed goal is only printed.
"""

import argparse
import signal
import sys

from bench import download, memory, neighbours, node_server, small_requests
from lab import host
from lab.errors import LabError
from lab.testbed import Testbed

CPU_PARTS = ("requests", "node", "download", "neighbours")
PARTS = (*CPU_PARTS, "memory")
GROUPS = {"all": PARTS, "cpu": CPU_PARTS}


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="bench/agent",
        description=__doc__,
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )
    add = parser.add_argument
    add("--part", choices=(*GROUPS, *PARTS), nargs="+", default=["all"], help="what to measure")
    add("--rounds", type=positive, default=9, help="requests, node: runs of each design")
    add("--pairs", type=positive, default=30, help="neighbours: short runs; download: half as many")
    # A run's spans stay in memory-backed scratch space until it ends.
    add(
        "--seconds",
        type=int,
        choices=range(1, 11),
        default=3,
        metavar="1..10",
        help="requests: a run; node: half of it",
    )
    add("--connections", type=positive, default=10_000, help="memory: connections held open")
    return parser.parse_args()


def measure(lab: Testbed, arguments: argparse.Namespace) -> None:
    parts = {part for name in arguments.part for part in GROUPS.get(name, [name])}
    if "requests" in parts:
        small_requests.report(lab, arguments.rounds, arguments.seconds)
    if "node" in parts:
        node_server.report(lab, arguments.rounds, arguments.seconds / 2)
    if "download" in parts:
        download.report(lab, (arguments.pairs + 1) // 2)
    if "neighbours" in parts:
        neighbours.report(lab, arguments.pairs)
    if "memory" in parts:
        memory.show(memory.measure(lab, arguments.connections), arguments.connections)


def main() -> int:
    arguments = parse_arguments()
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        if reason := host.isolate_or_explain():
            raise LabError(f"cannot measure: {reason}")
        with Testbed() as lab:
            measure(lab, arguments)
    except LabError as error:
        print(f"bench/agent: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
