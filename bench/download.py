"""What each TLS record of a large download costs, beside a small request to the same nginx."""

import os
import resource

from bench.load import Load, Run, cpu_us, loading
from bench.rounds import (
    added_inside_us,
    added_us,
    added_with_client_us,
    interleave,
    print_ratio,
    print_table,
)
from bench.tracers import Throughline
from lab.clock import now_ms
from lab.errors import LabError
from lab.network import DIRECT
from lab.nginx import Nginx, Settings
from lab.process import run
from lab.scheduling import CLIENT_CORE
from lab.testbed import Testbed

GOAL = 0.2

_FILE_BYTES = 100_000_000
_RECORD_BYTES = 16 * 1024
_DOWNLOADS = 3


def report(lab: Testbed, count: int) -> None:
    with lab.scope():
        nginx = lab.nginx(Settings(access_log=False)).start()
        url = f"https://{DIRECT}{nginx.add_file('film', _FILE_BYTES)}"
        _download(lab, nginx, url, None)  # Fills the page cache.
        units_us: list[float] = []
        with loading(lab, nginx) as load:

            def run_design(design: str) -> Run:
                if design == "agent":
                    return _traced_download(lab, nginx, url)
                units_us.append(_unit_us(load))
                return _download(lab, nginx, url, None)

            rounds = interleave("download", count, ("bare", "agent"), run_design)

    print(f"\nOne nginx worker sends curl {_FILE_BYTES / 1e6:.0f} MB in TLS records of 16 KB.")
    print_table(rounds, "nginx", each="record")
    print("\nAdded per record, in units of bare nginx's CPU per small request:")
    pairs = list(zip(rounds, units_us, strict=True))
    print_ratio("inside nginx", (added_inside_us(runs) / unit for runs, unit in pairs))
    print_ratio("server and tracer", (added_us(runs) / unit for runs, unit in pairs), GOAL)
    print_ratio("with the client", (added_with_client_us(runs) / unit for runs, unit in pairs))
    print("In every round the agent wrote one span per download and lost no event.")


def _unit_us(load: Load) -> float:
    return load.measure([], warm_up_ms=50, window_ms=200).server_us


def _traced_download(lab: Testbed, nginx: Nginx, url: str) -> Run:
    with lab.scope():
        tracer = Throughline(lab, nginx)
        measured = _download(lab, nginx, url, tracer)
        tracer.stop(_DOWNLOADS)
    return measured


def _download(lab: Testbed, nginx: Nginx, url: str, tracer: Throughline | None) -> Run:
    """The tracer's time runs until it has written the spans, since it works behind the server."""
    command = lab.network.client.command(
        *("taskset", "--cpu-list", CLIENT_CORE, "curl", "--silent", "--show-error", "--fail"),
        *("--noproxy", "*", "--cacert", lab.certificate.path, "--write-out", "%{size_download} "),
        *("--output", os.devnull, url) * _DOWNLOADS,
    )
    before = _read_meters(nginx, tracer)
    began_ms = now_ms()
    sizes = run(*command).split()
    elapsed_ms = now_ms() - began_ms
    if tracer:
        tracer.catch_up(_DOWNLOADS)
    after = _read_meters(nginx, tracer)

    if sizes != [str(_FILE_BYTES)] * _DOWNLOADS:
        raise LabError(f"curl received {sizes} bytes")
    records = _DOWNLOADS * _FILE_BYTES / _RECORD_BYTES
    spent_us = (end - start for start, end in zip(before, after, strict=True))
    return Run(records / elapsed_ms * 1000, *(spent / records for spent in spent_us))


def _read_meters(nginx: Nginx, tracer: Throughline | None) -> list[float]:
    ended_children = resource.getrusage(resource.RUSAGE_CHILDREN)
    client_us = (ended_children.ru_utime + ended_children.ru_stime) * 1e6
    return [cpu_us(nginx.workers), cpu_us(tracer.pids if tracer else []), client_us]
