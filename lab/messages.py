"""The requests that the lab's client sends, and the responses that it gets."""

import secrets
from dataclasses import dataclass, field

from lab import http1
from lab.tls import HOST

USER_AGENT = "lab/1.0"


@dataclass(frozen=True)
class Request:
    """Each has ids of its own, sent as the last header unless `traced` is false."""

    target: str = "/hello"
    method: str = "GET"
    headers: http1.Headers = ()
    body: bytes = b""
    chunked: bool = False
    traced: bool = True
    trace_id: str = field(default_factory=lambda: secrets.token_hex(16))
    parent_id: str = field(default_factory=lambda: secrets.token_hex(8))

    @property
    def path(self) -> str:
        return self.target.partition("?")[0]

    @property
    def traceparent(self) -> str:
        return f"00-{self.trace_id}-{self.parent_id}-01"

    def parts(self) -> tuple[bytes, bytes]:
        """The head and the body, as they travel."""
        headers = [("Host", HOST), ("User-Agent", USER_AGENT), *self.headers]
        framing, payload = http1.frame(self.body, self.chunked)
        if payload:
            headers.append(framing)
        if self.traced:
            headers.append(("traceparent", self.traceparent))
        return http1.encode_head(f"{self.method} {self.target} HTTP/1.1", headers), payload

    def encode(self) -> bytes:
        return b"".join(self.parts())


@dataclass(frozen=True)
class Response:
    request: Request
    status: int
    headers: dict[str, str]
    body: bytes
    began_ms: float  # The connect, for a connection's first request; otherwise the first write.
    ended_ms: float

    @property
    def trace_id(self) -> str:
        return self.request.trace_id

    @property
    def total_ms(self) -> float:
        return self.ended_ms - self.began_ms
