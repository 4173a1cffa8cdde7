"""Drives one nginx worker with wrk under each design in turn, and measures everyone's CPU time."""

import os
import resource
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass

from bench.tracers import Bare, Textbook, Throughline, Tracer
from lab.clock import now_ms, wait_for
from lab.messages import Request
from lab.network import DIRECT
from lab.nginx import Nginx, Settings
from lab.process import run, state
from lab.scheduling import CLIENT_CORE, SERVER_CORE
from lab.testbed import Testbed

CONNECTIONS = 32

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
    with lab.scope():
        nginx = lab.nginx(Settings(access_log=False)).start()
        (worker,) = nginx.workers
        os.sched_setaffinity(worker, {SERVER_CORE})
        tracer = DESIGNS[design](lab, nginx)

        nginx_us, tracer_us, client_us = _cpu_us([worker]), _cpu_us(tracer.pids), _reaped_cpu_us()
        elapsed_s = _drive(lab, seconds)
        wait_for("nginx to fall idle", lambda: state(worker) == "S")
        requests = nginx.requests_served()
        tracer.catch_up(requests)

        result = Run(
            requests_per_s=requests / elapsed_s,
            nginx_us=(_cpu_us([worker]) - nginx_us) / requests,
            tracer_us=(_cpu_us(tracer.pids) - tracer_us) / requests,
            client_us=(_reaped_cpu_us() - client_us) / requests,
        )
        tracer.stop(requests)
        return result


def _drive(lab: Testbed, seconds: int) -> float:
    """Returns how many seconds it really took."""
    wrk = lab.network.client.command(
        *("taskset", "--cpu-list", CLIENT_CORE, "wrk", "--threads", 1),
        *("--connections", CONNECTIONS, "--duration", seconds),
        *("--header", f"traceparent: {Request().traceparent}", f"https://{DIRECT}/hello"),
    )
    began_ms = now_ms()
    run(*wrk)
    return (now_ms() - began_ms) / 1000


def _cpu_us(pids: list[int]) -> float:
    """From the scheduler's nanosecond clocks, whose ids are as clock_getcpuclockid makes them."""
    return sum(time.clock_gettime_ns(~pid << 3 | 2) for pid in pids) / 1000


def _reaped_cpu_us() -> float:
    """Ticks only divide this between user and system time. The sum is the scheduler's."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return (usage.ru_utime + usage.ru_stime) * 1e6
