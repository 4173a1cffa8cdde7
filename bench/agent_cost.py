"""What the agent costs: CPU per request beside the textbook design, and memory at scale.

It exits with 1 if a measurement is unsound, as when spans were lost. A missed goal is only printed.
"""

import argparse
import signal
import sys

from bench import cpu, cpu_report, memory
from lab import host
from lab.errors import LabError
from lab.testbed import Testbed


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
    add("--part", choices=("all", "cpu", "memory"), default="all", help="what to measure")
    add("--rounds", type=positive, default=9, help="CPU: runs of each design")
    # A run's spans stay in memory-backed scratch space until it ends.
    add("--seconds", type=int, choices=range(1, 11), default=3, metavar="1..10", help="CPU: a run")
    add("--connections", type=positive, default=10_000, help="memory: connections held open")
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        if reason := host.isolate_or_explain():
            raise LabError(f"cannot measure: {reason}")
        with Testbed() as lab:
            if arguments.part != "memory":
                cpu_report.show(cpu.measure(lab, arguments.rounds, arguments.seconds))
            if arguments.part != "cpu":
                memory.show(memory.measure(lab, arguments.connections), arguments.connections)
    except LabError as error:
        print(f"bench/agent: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
