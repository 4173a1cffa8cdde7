"""The designs that the benchmarks compare. Each proves that it saw every request."""

from typing import Protocol

from bench.load import Server
from lab import paths
from lab.errors import LabError
from lab.nginx import Nginx
from lab.process import Process, family
from lab.testbed import Testbed

_TEXTBOOK = paths.BUILD / "bench/textbook"


class Tracer(Protocol):
    pids: list[int]

    def stop(self, requests: int) -> None:
        """Raises unless that many requests were traced."""


class Bare:
    def __init__(self, _lab: Testbed, _server: Server) -> None:
        self.pids: list[int] = []

    def stop(self, requests: int) -> None:
        """There is nothing to stop."""


class Throughline:
    def __init__(self, lab: Testbed, server: Server) -> None:
        self._agent = lab.agent("--pid", server.pid)
        self.pids = family(self._agent.process.pid)

    def catch_up(self, requests: int) -> None:
        self._agent.wait_for_spans(requests)

    def stop(self, requests: int) -> None:
        counts = self._agent.stop(after_spans=requests).counts
        written = self._agent.spans_written()
        if written != requests or counts["events_lost"]:
            raise LabError(f"the agent wrote {written} spans for {requests} requests: {counts}")


class Textbook:
    def __init__(self, lab: Testbed, nginx: Nginx) -> None:
        if not _TEXTBOOK.exists():
            raise LabError(f"{_TEXTBOOK} is missing: run scripts/build")
        (worker,) = nginx.workers
        command = (_TEXTBOOK, lab.openssl.libssl, worker)
        self._reader = Process("textbook", command, lab.folder("textbook"))
        self._reader.wait_to_say("ready")
        self.pids = [self._reader.pid]

    def stop(self, requests: int) -> None:
        self._reader.stop()
        events = int(self._reader.stdout)
        # Each request is a read and a write, but those in flight at the end may have no write.
        if events < 2 * requests * 0.99:
            raise LabError(f"the textbook design saw {events} events for {requests} requests")
