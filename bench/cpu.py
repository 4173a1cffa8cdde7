"""Drives one nginx worker with wrk under each design in turn, and measures everyone's CPU time."""

import os
import signal
import sys
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from bench.tracers import Bare, Textbook, Throughline, Tracer
from lab.clock import now_ms, sleep_ms
from lab.messages import Request
from lab.network import DIRECT
from lab.nginx import Nginx, Settings
from lab.process import Process
from lab.scheduling import CLIENT_CORE, SERVER_CORE
from lab.testbed import Testbed

CONNECTIONS = 32

_WARM_UP_MS = 700

DESIGNS: dict[str, Callable[[Testbed, Nginx], Tracer]] = {
    "bare": Bare,
    "agent": Throughline,
    "textbook": Textbook,
}


@dataclass(frozen=True)
class Run:
    """CPU times are per request."""

    requests_per_s: float
    nginx_us: float
    tracer_us: float
    client_us: float


Round = dict[str, Run]


def measure(lab: Testbed, rounds: int, seconds: int) -> list[Round]:
    """Each round starts with the next design, so that none always follows the same one."""
    names = list(DESIGNS)
    results = []
    for number in range(rounds):
        print(f"round {number + 1} of {rounds}", file=sys.stderr)
        first = number % len(names)
        results.append({name: _run(lab, name, seconds) for name in names[first:] + names[:first]})
    return results


def _run(lab: Testbed, design: str, seconds: int) -> Run:
    """Measures a window in the middle of the load, so that no handshake or start-up is in it."""
    with lab.scope():
        nginx = lab.nginx(Settings(access_log=False)).start()
        (worker,) = nginx.workers
        os.sched_setaffinity(worker, {SERVER_CORE})
        tracer = DESIGNS[design](lab, nginx)
        wrk = _start_wrk(lab, at_most_s=seconds + 10)
        parties = ([worker], tracer.pids, [wrk.pid])

        sleep_ms(_WARM_UP_MS)
        before = _read_meters(nginx, parties)
        sleep_ms(seconds * 1000)
        after = _read_meters(nginx, parties)

        wrk.stop(signal.SIGINT)
        nginx.wait_until_idle()
        tracer.stop(nginx.requests_served())

    requests, elapsed_ms, *cpu_us = (end - start for start, end in zip(before, after, strict=True))
    return Run(requests / elapsed_ms * 1000, *(spent / requests for spent in cpu_us))


def _start_wrk(lab: Testbed, at_most_s: int) -> Process:
    command = lab.network.client.command(
        *("taskset", "--cpu-list", CLIENT_CORE, "wrk", "--threads", 1),
        *("--connections", CONNECTIONS, "--duration", at_most_s),
        *("--header", f"traceparent: {Request().traceparent}", f"https://{DIRECT}/hello"),
    )
    return Process("wrk", command, lab.folder("wrk"))


def _read_meters(nginx: Nginx, parties: Iterable[list[int]]) -> list[float]:
    return [nginx.requests_served(), now_ms(), *map(_cpu_us, parties)]


def _cpu_us(pids: list[int]) -> float:
    """From the scheduler's nanosecond clocks, whose ids are as clock_getcpuclockid makes them."""
    return sum(time.clock_gettime_ns(~pid << 3 | 2) for pid in pids) / 1000
