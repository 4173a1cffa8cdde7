"""A process that takes the server's core from everything else, for a bounded time."""

import sys

from lab.clock import now_ms
from lab.process import Dialogue
from lab.scheduling import SERVER_CORE, Priority, hastened

_LONGEST_MS = 900  # Beyond 950 ms in a second, the kernel throttles real-time tasks.


class Hog:
    def __init__(self) -> None:
        self._child = Dialogue("the CPU hog", [sys.executable, "-m", "lab.hog", SERVER_CORE])

    def start(self, duration_ms: float) -> None:
        """Returns once the hog has the core."""
        self._child.say(str(duration_ms))
        self._child.hear()

    def wait(self) -> float:
        """Returns the moment at which the hog let go."""
        return float(self._child.hear())

    def close(self) -> None:
        self._child.kill()


def main(core: int) -> None:
    for line in sys.stdin:
        with hastened(Priority.HOG, core):
            print("spinning", flush=True)
            until_ms = now_ms() + min(float(line), _LONGEST_MS)
            while (stopped_ms := now_ms()) < until_ms:
                pass
        print(stopped_ms, flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]))
