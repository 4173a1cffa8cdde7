"""The bpftrace script for a first look, on the lab's private libssl."""

import shutil
import signal
from contextlib import contextmanager

from lab import paths
from lab.clock import poll, wait_for
from lab.messages import Request
from lab.network import DIRECT
from lab.nginx import Settings
from lab.process import Process

WITH_TRACEFS = 'mount -t tracefs none /sys/kernel/tracing; exec bpftrace -q -B line "$@"'


@contextmanager
def bpftrace(lab, *arguments):
    """Yields once it has printed something about requests to port 443."""
    command = ["unshare", "--mount", "sh", "-c", WITH_TRACEFS, "sh", *arguments]
    process = Process("bpftrace", command, lab.folder("bpftrace"))

    def answers():
        lab.connection(DIRECT).open().fetch()
        assert not process.ended, process.stderr
        return poll(lambda: process.stdout.strip(), timeout_s=0.2)

    try:
        wait_for("bpftrace to attach", answers, timeout_s=60)
        yield process
        process.stop(signal.SIGINT)
    finally:
        process.kill()


def test_it_prints_the_traceparents_of_one_process(lab, nginx, unavailable):
    if not shutil.which("bpftrace"):
        unavailable("bpftrace is missing: run scripts/setup test")
    libssl = lab.openssl.libssl
    bystander = lab.nginx(Settings(ports=(9443,))).start()

    # bpftrace knows a process by its id on the host, which the lab cannot see otherwise.
    with bpftrace(lab, "-e", f'uprobe:{libssl}:SSL_read {{ printf("%d\\n", pid); }}') as finder:
        worker = finder.stdout.split()[0]

    with bpftrace(lab, paths.ROOT / "scripts/traceparent.bt", libssl, worker) as script:
        other = lab.connection(DIRECT, bystander.port).open().fetch()
        requests = [Request(), Request(f"/hello?{'x' * 700}"), Request()]
        connection = lab.connection(DIRECT).open()
        for request, name in zip(
            requests, (b"traceparent", b"Traceparent", b"TRACEPARENT"), strict=True
        ):
            connection.send(request.encode().replace(b"traceparent", name))
            connection.receive(request)
        wait_for("the last header", lambda: requests[-1].trace_id in script.stdout)

    assert script.stdout.split()[-3:] == [f"00-{r.trace_id}-{r.parent_id}-01" for r in requests]
    assert other.trace_id not in script.stdout
