"""A gRPC service and its client, on Debian's grpcio. Messages are raw bytes.

    python3 -m lab.grpc_shop serve
    python3 -m lab.grpc_shop call ADDRESS CERTIFICATE|- METHOD=TRACEPARENT...

Get answers. Find fails before any message, so its status is in the only header block. Watch sends
three messages and then fails, so its status is in trailers. The client prints each call's status.
"""

import importlib
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any

from lab.nginx import GRPC_PORT

SERVICE = "lab.Shop"

_TIMEOUT_S = 20

grpc: Any = importlib.import_module("grpc")  # It is outside the type checker's environment.


def _get(request: bytes, _context: Any) -> bytes:
    return request


def _find(_request: bytes, context: Any) -> None:
    context.abort(grpc.StatusCode.NOT_FOUND, "no such thing")


def _watch(request: bytes, context: Any) -> Iterator[bytes]:
    yield from [request] * 3
    context.abort(grpc.StatusCode.INTERNAL, "the feed broke")


def serve() -> None:
    methods = {
        "Get": grpc.unary_unary_rpc_method_handler(_get),
        "Find": grpc.unary_unary_rpc_method_handler(_find),
        "Watch": grpc.unary_stream_rpc_method_handler(_watch),
    }
    handlers = [grpc.method_handlers_generic_handler(SERVICE, methods)]
    server = grpc.server(ThreadPoolExecutor(), handlers)
    server.add_insecure_port(f"127.0.0.1:{GRPC_PORT}")
    server.start()
    print("ready", file=sys.stderr, flush=True)
    server.wait_for_termination()


def call(address: str, certificate: str, *calls: str) -> None:
    """Makes the calls at once, on one connection."""
    options = [("grpc.enable_http_proxy", 0)]
    if certificate == "-":
        channel = grpc.insecure_channel(address, options)
    else:
        trust = grpc.ssl_channel_credentials(Path(certificate).read_bytes())
        channel = grpc.secure_channel(address, trust, options)

    def status_of(text: str) -> int:
        method, traceparent = text.split("=")
        stub = channel.unary_stream(f"/{SERVICE}/{method}")
        replies = stub(b"item", _TIMEOUT_S, [("traceparent", traceparent)])
        with suppress(grpc.RpcError):
            list(replies)
        return int(replies.code().value[0])

    with channel, ThreadPoolExecutor(len(calls)) as threads:
        print(*threads.map(status_of, calls))


if __name__ == "__main__":
    if sys.argv[1] == "serve":
        serve()
    else:
        call(*sys.argv[2:])
