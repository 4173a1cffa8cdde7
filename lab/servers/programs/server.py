"""A server on Python's `ssl`. Usage: server.py threads|asyncio PORT [CERTIFICATE KEY]

Threads let OpenSSL use the socket; asyncio feeds it from memory. Without TLS, `pieces=N` has a
thread send its response in one call with that many iovecs, the first 20 of one byte each.
"""

import asyncio
import io
import os
import socket
import ssl
import sys
import threading
import time
from contextlib import closing, suppress
from urllib.parse import parse_qsl, urlsplit

from lab import http1

_BACKLOG = 511
_SINGLE_BYTES = 20


class Exchange:
    def __init__(self, stream: io.BufferedIOBase) -> None:
        (_, target, _), headers = http1.read_head(stream)
        url = urlsplit(target)
        query = {name: int(value) for name, value in parse_qsl(url.query)}
        status = query.get("status", 200)
        framing, body = http1.frame(b"x" * query.get("bytes", 2), chunked=False)

        self.sleep_s = query.get("sleep_ms", 0) / 1000
        self.pieces = query.get("pieces")
        self.reply = http1.encode_head(f"HTTP/1.1 {status} Lab", [framing]) + body
        self._log_line = f"{headers.get('traceparent')} {url.path} {status}\n"

    def log(self) -> None:
        os.write(sys.stdout.fileno(), self._log_line.encode())


def scatter(data: bytes, count: int) -> list[bytes]:
    step = (len(data) - _SINGLE_BYTES) // (count - _SINGLE_BYTES)
    starts = [*range(_SINGLE_BYTES), *range(_SINGLE_BYTES, len(data), step)][:count]
    return [data[start:end] for start, end in zip(starts, [*starts[1:], len(data)], strict=True)]


def serve_in_thread(client: socket.socket, context: ssl.SSLContext | None) -> None:
    with suppress(OSError):
        if context:
            client = context.wrap_socket(client, server_side=True)
        with client, client.makefile("rb") as stream:
            while True:
                exchange = Exchange(stream)
                time.sleep(exchange.sleep_s)
                if exchange.pieces:
                    client.sendmsg(scatter(exchange.reply, exchange.pieces))
                else:
                    client.sendall(exchange.reply)
                exchange.log()


async def serve_in_task(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    with suppress(OSError, asyncio.IncompleteReadError), closing(writer):
        while True:
            exchange = Exchange(io.BytesIO(await reader.readuntil(b"\r\n\r\n")))
            await asyncio.sleep(exchange.sleep_s)
            writer.write(exchange.reply)
            await writer.drain()
            exchange.log()


async def run_loop(listener: socket.socket, context: ssl.SSLContext | None) -> None:
    server = await asyncio.start_server(serve_in_task, sock=listener, ssl=context, backlog=_BACKLOG)
    await server.serve_forever()


def run_threads(listener: socket.socket, context: ssl.SSLContext | None) -> None:
    while True:
        threading.Thread(target=serve_in_thread, args=(listener.accept()[0], context)).start()


def main(model: str, port: str, *credentials: str) -> None:
    context = None
    if credentials:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(*credentials)
    listener = socket.create_server(("", int(port)), backlog=_BACKLOG)
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if model == "asyncio":
        asyncio.run(run_loop(listener, context))
    else:
        run_threads(listener, context)


if __name__ == "__main__":
    main(*sys.argv[1:])
