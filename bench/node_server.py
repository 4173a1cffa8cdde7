"""What a request to node costs under the agent, and under OpenTelemetry's own instrumentation."""

import socket
from contextlib import ExitStack, closing

from bench.load import CONNECTIONS, Run, loading
from bench.otlp_sink import Sink
from bench.rounds import interleave, print_shares, print_table
from bench.tracers import Throughline
from lab import paths
from lab.clock import poll
from lab.errors import LabError
from lab.process import Command
from lab.servers.server import BUILT, Server, Site
from lab.testbed import Testbed

GOAL = 1 / 4

_SOURCES = paths.ROOT / "bench/node"
_MODULES = paths.ROOT / "build/opentelemetry/node_modules"

_RIVAL = "OpenTelemetry"
_COMPILING_MS = 4000  # V8 goes on optimising for that long, so each server is started only once.
_WARM_UP_MS = 200


class _Node(Server):
    """With a sink, it runs under OpenTelemetry's instrumentation."""

    def __init__(self, lab: Testbed, port: int, sink: Sink | None = None) -> None:
        super().__init__(Site(lab.network.server, lab.folder("node"), port, lab.certificate))
        self._status_socket = self.site.folder / "status.sock"
        if sink:
            self._environment = {
                "NODE_OPTIONS": f'--require "{_SOURCES / "opentelemetry.js"}"',
                "NODE_PATH": str(_MODULES),
                "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT": sink.url,
            }

    def _install(self) -> Command:
        exe = self._copy_program(BUILT / "node/node")
        return [exe, _SOURCES / "server.js", *self.site.credentials, self.port, self._status_socket]

    @property
    def workers(self) -> list[int]:
        return [self.pid]

    def requests_served(self) -> int:
        with socket.socket(socket.AF_UNIX) as status, status.makefile() as reply:
            status.connect(str(self._status_socket))
            return int(reply.read())


def report(lab: Testbed, count: int, seconds: float) -> None:
    with lab.scope(), ExitStack() as stack:
        sink = stack.enter_context(closing(Sink(lab.network.server)))
        plain = stack.enter_context(closing(_Node(lab, 8443).start()))
        instrumented = stack.enter_context(closing(_Node(lab, 8444, sink).start()))
        for server in (plain, instrumented):
            _measure(lab, server, [], _COMPILING_MS)

        designs = {
            "bare": lambda: _measure(lab, plain, [], seconds * 1000),
            "agent": lambda: _under_the_agent(lab, plain, seconds * 1000),
            _RIVAL: lambda: _exporting(lab, instrumented, sink, seconds * 1000),
        }
        rounds = interleave("node", count, list(designs), lambda name: designs[name]())

    print(f"\nOne node HTTPS server, keep-alive, a 13-byte reply, {CONNECTIONS} connections.")
    print_table(rounds, "node")
    print(f"\nThe agent's added CPU as a share of {_RIVAL}'s:")
    print_shares(rounds, _RIVAL, GOAL)
    print("In every round both delivered one span per request. The sink's CPU is not counted.")


def _measure(lab: Testbed, server: _Node, tracer: list[int], window_ms: float) -> Run:
    with lab.scope(), loading(lab, server) as load:
        return load.measure(tracer, _WARM_UP_MS, window_ms)


def _under_the_agent(lab: Testbed, server: _Node, window_ms: float) -> Run:
    with lab.scope():
        earlier = server.requests_served()
        tracer = Throughline(lab, server)
        run = _measure(lab, server, tracer.pids, window_ms)
        tracer.stop(server.requests_served() - earlier)
    return run


def _exporting(lab: Testbed, server: _Node, sink: Sink, window_ms: float) -> Run:
    run = _measure(lab, server, [], window_ms)
    requests = server.requests_served()
    poll(lambda: sink.spans >= requests, timeout_s=30)
    if sink.spans != requests:
        raise LabError(f"{_RIVAL} exported {sink.spans} spans for {requests} requests")
    return run
