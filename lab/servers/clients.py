"""Ways to reach a server besides a full TLS handshake and HTTP/1.1."""

import socket
import ssl
from pathlib import Path
from typing import Any, cast

from lab.client import TLS_VERSIONS, Connection
from lab.clock import now_ms
from lab.errors import LabError
from lab.messages import Request
from lab.namespace import Namespace
from lab.network import DIRECT
from lab.process import run
from lab.servers.server import Server


class PlainConnection(Connection):
    """Has no handshake but TCP's."""

    def __init__(self, tcp: socket.socket, peer: tuple[str, int]) -> None:
        super().__init__(tcp, peer, ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT))
        self._reader = cast(Any, tcp.makefile("rb"))

    def handshake(self) -> Connection:
        return self

    def send(self, *pieces: bytes) -> float:
        sent_ms = now_ms()
        self._began_ms = self._began_ms or sent_ms
        for piece in pieces:
            self.tcp.sendall(piece)
        return sent_ms

    def close(self) -> None:
        self._reader.close()
        super().close()


class ResumingContext(ssl.SSLContext):
    """Has each connection offer the session of the one before."""

    _latest: ssl.SSLObject | None = None

    @classmethod
    def trusting(cls, certificate: Path, version: str) -> "ResumingContext":
        context = cls(ssl.PROTOCOL_TLS_CLIENT)
        context.load_verify_locations(certificate)
        context.minimum_version = context.maximum_version = TLS_VERSIONS[version]
        return context

    def wrap_bio(self, *arguments: Any, **options: Any) -> ssl.SSLObject:
        options["session"] = self._latest.session if self._latest else None
        self._latest = super().wrap_bio(*arguments, **options)
        return self._latest

    @property
    def resumed(self) -> bool:
        """Whether the server took the latest offer."""
        return bool(self._latest and self._latest.session_reused)


def fetch_as_streams(client: Namespace, server: Server, targets: list[str], streams: int) -> str:
    """Has h2load fetch each target, on one HTTP/2 connection, and returns their one trace id."""
    trace = Request()
    origin = f"{'https' if server.site.certificate else 'http'}://{DIRECT}:{server.port}"
    report = run(
        *client.command("h2load", "--requests", len(targets), "--max-concurrent-streams", streams),
        *("--npn-list=h2", "--connection-active-timeout=20"),
        *("--header", f"traceparent: {trace.traceparent}"),
        *(origin + target for target in targets),
    )
    if f"{len(targets)} done" not in report or " 0 errored" not in report:
        raise LabError(f"h2load did not finish:\n{report}")
    return trace.trace_id
