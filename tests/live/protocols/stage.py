"""An nginx of some protocol, the agent on it, and its clients."""

from contextlib import closing
from functools import cached_property

from lab.client import tls_context
from lab.http2 import Http2
from lab.network import DIRECT
from lab.nginx import Settings
from lab.process import check_exit, run
from lab.spans import parse_spans
from lab.wire import Wire
from tests.live.checks import assert_nothing_lost, assert_one_span_each
from tests.live.commands import run_agent

PROTOCOLS = {
    "https": {},
    "http": {"tls": False},
    "h2": {"http2": True},
    "h2c": {"http2": True, "tls": False},
}


class Stage:
    def __init__(self, lab, cleanup, protocol, settings):
        self.lab = lab
        self.settings = Settings(**PROTOCOLS[protocol], **settings)
        self.nginx = lab.nginx(self.settings).start()
        self.scheme = "https" if self.settings.tls else "http"
        self.recording = lab.folder("recording") / "events"
        self._cleanup = cleanup

    def trace(self, *flags):
        """Starts the agent, which also records."""
        flags += () if self.settings.tls else ("--no-tls",)
        self.agent = self.lab.agent("--pid", self.nginx.pid, "--record", self.recording, *flags)
        return self

    def wire(self, address=DIRECT, prelude=b""):
        context = self._context if self.settings.tls else None
        wire = Wire(self.lab.network.client, (address, self.nginx.port), context, prelude)
        return self._cleanup.enter_context(closing(wire))

    def client(self, address=DIRECT, prelude=b"", **windows):
        """A new connection that can `fetch`, whatever the protocol."""
        wire = self.wire(address, prelude)
        return Http2(wire, **windows) if self.settings.http2 else wire

    def url(self, target):
        return f"{self.scheme}://{DIRECT}:{self.nginx.port}{target}"

    def run_client(self, *command):
        return run(*self.lab.network.client.command(*command))

    def assert_traced(self, responses):
        """The spans say what the client saw and what nginx logged. Returns the capture."""
        capture = self.agent.stop(after_spans=len(responses))
        assert_one_span_each(capture, responses)
        self.assert_as_logged(capture, len(responses))
        for response in responses:
            attributes = capture.requests[response.trace_id].attributes
            assert attributes.get("http.request.body.size", 0) == len(response.request.body)
            assert attributes.get("http.response.body.size", 0) == len(response.body)
        return capture

    def assert_as_logged(self, capture, count):
        """A request that came with no trace id is compared without one."""
        assert_nothing_lost(capture)
        logged = [
            (entry.trace_id, entry.method, entry.path, entry.status, entry.protocol == "HTTP/2.0")
            for entry in self.nginx.access_log(at_least=count)
        ]
        traced = [
            (
                span.trace_id if span.parent_id else "",
                span.attributes["http.request.method"],
                span.path,
                span.status,
                span.attributes.get("network.protocol.version") == "2",
            )
            for span in capture.spans
        ]
        assert len(traced) == count, capture.counts
        assert sorted(traced) == sorted(logged)
        assert {span.attributes["url.scheme"] for span in capture.spans} == {self.scheme}
        assert {span.attributes.get("throughline.gaps") for span in capture.spans} == {None}

    def replay(self, *flags):
        """The recording's spans, as an unprivileged agent gives them."""
        self.recording.chmod(0o644)
        arguments = ("--replay", self.recording, "--output", "-", *flags)
        done = run_agent(self.lab, *arguments, unprivileged=True)
        check_exit("the replay", done.returncode, done.stderr)
        return [span for line in done.stdout.splitlines() for span in parse_spans(line)]

    def assert_replays_alike(self, capture, *flags):
        replayed = {span.span_id: span for span in self.replay(*flags)}
        assert replayed == {span.span_id: span for span in capture.spans}

    def written(self, capture):
        """Every byte that left the agent."""
        said = self.agent.process.stderr.encode()
        return capture.output.read_bytes() + self.recording.read_bytes() + said

    @cached_property
    def _context(self):
        context = tls_context(self.lab.certificate.path, "1.3")
        context.set_alpn_protocols(["h2" if self.settings.http2 else "http/1.1"])
        return context
