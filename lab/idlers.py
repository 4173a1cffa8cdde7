"""Holds connections open and silent. One process can hold only so many, so run several.

For each line `ADDRESS PORT COUNT` on standard input it opens that many more, and prints its total.
"""

import socket
import sys

_TIMEOUT_S = 20


def main() -> None:
    held: list[socket.socket] = []
    for line in sys.stdin:
        address, port, count = line.split()
        peer = (address, int(port))
        held += (socket.create_connection(peer, _TIMEOUT_S) for _ in range(int(count)))
        print(len(held), flush=True)


if __name__ == "__main__":
    main()
