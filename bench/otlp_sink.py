"""An OTLP/HTTP receiver that only counts the spans in protobuf export requests."""

import threading
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from lab import http1
from lab.namespace import Namespace

# The field numbers from an export request down to its spans: resource_spans, scope_spans, spans.
_PATH_TO_SPANS = (1, 2, 2)
_LENGTH_DELIMITED = 2


class Sink:
    def __init__(self, namespace: Namespace) -> None:
        batches: list[int] = []

        class Handler(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"

            def do_POST(self) -> None:
                headers = {name.lower(): value for name, value in self.headers.items()}
                batches.append(_count(memoryview(http1.read_body(self.rfile, headers))))
                self.wfile.write(http1.encode_head("HTTP/1.1 200 OK", [("Content-Length", "0")]))

        self._batches = batches
        with namespace.entered():
            self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1/traces"
        threading.Thread(target=self._server.serve_forever, daemon=True).start()

    @property
    def spans(self) -> int:
        return sum(self._batches)

    def close(self) -> None:
        self._server.shutdown()
        self._server.server_close()


def _count(message: memoryview, path: tuple[int, ...] = _PATH_TO_SPANS) -> int:
    if not path:
        return 1
    return sum(_count(value, path[1:]) for number, value in _fields(message) if number == path[0])


def _fields(message: memoryview) -> Iterator[tuple[int, memoryview]]:
    """Above a span, every field is a message or a string."""
    while message:
        tag, message = _varint(message)
        if tag & 7 != _LENGTH_DELIMITED:
            raise ValueError(f"an export request has no field with the tag {tag}")
        size, message = _varint(message)
        yield tag >> 3, message[:size]
        message = message[size:]


def _varint(data: memoryview) -> tuple[int, memoryview]:
    value = 0
    for index, byte in enumerate(data):
        value |= (byte & 0x7F) << 7 * index
        if byte < 0x80:
            return value, data[index + 1 :]
    raise ValueError("an export request ends inside a number")
