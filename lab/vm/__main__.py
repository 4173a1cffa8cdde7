"""Runs a command on another kernel: python3 -m lab.vm MACHINE COMMAND [ARGUMENT...]"""

import sys

from lab.errors import LabError
from lab.vm.machine import MACHINES, boot


def main(arguments: list[str]) -> int:
    if len(arguments) < 2 or arguments[0] not in MACHINES:
        print(f"usage: python3 -m lab.vm {'|'.join(MACHINES)} COMMAND...", file=sys.stderr)
        return 2
    try:
        return boot(MACHINES[arguments[0]], arguments[1:], echo=True).status
    except LabError as error:
        print(f"lab.vm: {error}", file=sys.stderr)
        return 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
