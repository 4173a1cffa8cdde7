"""Builds the agent's spans as OTLP/JSON, without any of the product's code."""

import json
import random
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

Json = dict[str, Any]

MS = 1_000_000
# Odd and above 2**53, so that a trip through a double would change it.
EPOCH_NS = 1_760_000_000_000_000_001

GROUPS = ["device", "network", "tls", "queue", "application", "unexplained"]
GROUP_OF = {
    "run_queue": "queue",
    "accept_queue": "queue",
    "socket_queue": "queue",
    "tcp_handshake": "network",
    "tls_handshake": "tls",
    "request_transit": "network",
    "client_read": "device",
    "response_transit": "network",
    "application": "application",
    "dns": "network",
    "failed_attempt": "network",
    "client_queue": "device",
    "unexplained": "unexplained",
}


@dataclass(frozen=True)
class Piece:
    phase: str
    ns: int
    marks: tuple[str, ...] = ()


def piece(phase: str, ms: float, *marks: str) -> Piece:
    return Piece(phase, round(ms * MS), marks)


def attributes(values: Mapping[str, str | int | None]) -> list[Json]:
    return [
        {"key": key, "value": {"stringValue" if isinstance(value, str) else "intValue": str(value)}}
        for key, value in values.items()
        if value is not None
    ]


@dataclass
class Request:
    pieces: Sequence[Piece] = (Piece("application", 40 * MS),)
    number: int = 1
    method: str = "GET"
    path: str = "/v1/cart"
    status: int | None = 200
    start_ns: int = EPOCH_NS
    lead_ns: int = 0  # how long before the span's start the first piece begins
    facts: Mapping[str, str | int] = field(default_factory=dict)

    @property
    def trace_id(self) -> str:
        return f"4bf92f3577b34da6{self.number:016x}"

    @property
    def span_id(self) -> str:
        return f"f0ab{self.number:012x}"

    @property
    def total_ns(self) -> int:
        return sum(each.ns for each in self.pieces)

    def timeline(self) -> str:
        words, at_ns = [], -self.lead_ns
        for each in self.pieces:
            words.append(",".join([each.phase, str(at_ns), str(each.ns), *each.marks]))
            at_ns += each.ns
        return " ".join(words)

    def span(self) -> Json:
        values = {
            "http.request.method": self.method,
            "url.path": self.path,
            "http.response.status_code": self.status,
            "throughline.timeline": self.timeline(),
        }
        return {
            "traceId": self.trace_id,
            "spanId": self.span_id,
            "name": self.method,
            "kind": 2,
            "startTimeUnixNano": str(self.start_ns),
            "endTimeUnixNano": str(self.start_ns + self.total_ns),
            "attributes": attributes({**values, **self.facts}),
        }


def export(spans: Iterable[Json], scope: str = "throughline.agent") -> Json:
    resource = {"attributes": attributes({"service.name": "nginx"})}
    scope_spans = [{"scope": {"name": scope}, "spans": list(spans)}]
    return {"resourceSpans": [{"resource": resource, "scopeSpans": scope_spans}]}


def line(document: Json) -> str:
    return json.dumps(document, separators=(",", ":")) + "\n"


def lines(*requests: Request, per_line: int = 50) -> str:
    batches = (requests[i : i + per_line] for i in range(0, len(requests), per_line))
    return "".join(line(export(each.span() for each in batch)) for batch in batches)


def random_request(rng: random.Random, number: int) -> Request:
    """Pieces last from a nanosecond to seconds, so every scale meets the rounding."""
    marks = [(), (), ("estimated",), ("loss",), ("estimated", "loss")]
    pieces = [
        Piece(rng.choice(list(GROUP_OF)), int(10 ** rng.uniform(0, 9.5)), rng.choice(marks))
        for _ in range(rng.randint(1, 20))
    ]
    return Request(
        pieces,
        number,
        method=rng.choice(["GET", "POST"]),
        path="/" + "x" * rng.choice([0, 3, 30, 300]),
        status=rng.choice([200, 404, 503, None]),
        start_ns=EPOCH_NS + rng.randrange(10**10),
        lead_ns=rng.randrange(10**9),
    )


def slow_request(number: int = 1) -> Request:
    """800 ms on a 130 ms link: a stalled handshake, a wait for accept, 40 in the application."""
    return Request(
        [
            piece("tcp_handshake", 130, "estimated"),
            piece("tls_handshake", 65, "estimated"),
            piece("accept_queue", 300),
            piece("tls_handshake", 135),
            piece("request_transit", 65, "estimated"),
            piece("application", 40),
            piece("response_transit", 65, "estimated"),
        ],
        number,
        lead_ns=695 * MS,
        facts={
            "throughline.tcp.min_rtt_ns": 130 * MS,
            "throughline.tls.round_trips": 1,
            "throughline.tcp.backlog": 41,
        },
    )
