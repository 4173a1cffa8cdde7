"""Keeps a server busy with wrk, and measures everyone's CPU time per request."""

import os
import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Protocol

from lab.clock import now_ms, sleep_ms
from lab.errors import LabError
from lab.messages import Request
from lab.network import DIRECT
from lab.process import Process
from lab.scheduling import CLIENT_CORE, SERVER_CORE
from lab.testbed import Testbed

CONNECTIONS = 32

_LONGEST_S = 3600
_SETTLE_MS = 100


class Server(Protocol):
    port: int

    @property
    def pid(self) -> int: ...

    @property
    def workers(self) -> list[int]: ...

    def requests_served(self) -> int: ...


@dataclass(frozen=True)
class Run:
    """CPU times are for one of whatever was counted: a request, or a record."""

    per_s: float
    server_us: float
    tracer_us: float
    client_us: float


class Load:
    """wrk on connections that stay open, so that no handshake is in a measurement."""

    def __init__(self, server: Server, wrk: Process) -> None:
        self._server = server
        self._wrk = wrk

    def measure(self, tracer: list[int], warm_up_ms: float, window_ms: float) -> Run:
        """wrk runs only meanwhile, so that several loads can take turns."""
        os.kill(self._wrk.pid, signal.SIGCONT)
        sleep_ms(warm_up_ms)
        before = self._read_meters(tracer)
        sleep_ms(window_ms)
        after = self._read_meters(tracer)
        os.kill(self._wrk.pid, signal.SIGSTOP)

        requests, elapsed_ms, *spent_us = (b - a for a, b in zip(before, after, strict=True))
        if not requests:
            raise LabError(f"wrk made no request in {elapsed_ms:.0f} ms:\n{self._wrk.stderr}")
        return Run(requests / elapsed_ms * 1000, *(spent / requests for spent in spent_us))

    def _read_meters(self, tracer: list[int]) -> list[float]:
        parties = (self._server.workers, tracer, [self._wrk.pid])
        return [self._server.requests_served(), now_ms(), *map(cpu_us, parties)]


@contextmanager
def loading(lab: Testbed, server: Server) -> Iterator[Load]:
    """Pins the server to one core and wrk to another, and begins with wrk's connections open."""
    for worker in server.workers:
        os.sched_setaffinity(worker, {SERVER_CORE})
    command = lab.network.client.command(
        *("taskset", "--cpu-list", CLIENT_CORE, "wrk", "--threads", 1),
        *("--connections", CONNECTIONS, "--duration", _LONGEST_S),
        *("--header", f"traceparent: {Request().traceparent}"),
        f"https://{DIRECT}:{server.port}/hello",
    )
    wrk = Process("wrk", command, lab.folder("wrk"))
    try:
        load = Load(server, wrk)
        load.measure([], warm_up_ms=0, window_ms=300)
        yield load
        sleep_ms(_SETTLE_MS)  # The server answers what was in flight.
    finally:
        wrk.kill()


def cpu_us(pids: list[int]) -> float:
    """From the scheduler's nanosecond clocks, whose ids are as clock_getcpuclockid makes them."""
    return sum(time.clock_gettime_ns(~pid << 3 | 2) for pid in pids) / 1000
