"""An HTTPS client whose every step can be taken separately, so that a delay fits between any two.

    send_syn → await_connected → send_hello → finish_handshake → send → receive

TLS runs over memory buffers: the client alone decides when each flight goes to the socket.
"""

import io
import select
import socket
import ssl
import struct
from contextlib import suppress
from pathlib import Path
from typing import Any

from lab import http1
from lab.clock import now_ms, sleep_ms
from lab.messages import Request, Response
from lab.tls import HOST

TLS_VERSIONS = {"1.2": ssl.TLSVersion.TLSv1_2, "1.3": ssl.TLSVersion.TLSv1_3}

_TIMEOUT_S = 20
_RECEIVE_BYTES = 1 << 16


def tls_context(certificate: Path, version: str) -> ssl.SSLContext:
    context = ssl.create_default_context(cafile=certificate)
    context.minimum_version = context.maximum_version = TLS_VERSIONS[version]
    return context


class _TlsStream(io.RawIOBase):
    def __init__(self, tcp: socket.socket, context: ssl.SSLContext) -> None:
        self._tcp = tcp
        self._incoming, self._outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()
        self._tls = context.wrap_bio(self._incoming, self._outgoing, server_hostname=HOST)

    def advance_handshake(self) -> bool:
        """Works through what has arrived, and returns whether the handshake is over."""
        try:
            self._tls.do_handshake()
        except ssl.SSLWantReadError:
            return False
        return True

    @property
    def has_flight(self) -> bool:
        return self._outgoing.pending > 0

    def send_flight(self) -> None:
        self._tcp.sendall(self._outgoing.read())

    def take_in(self) -> None:
        data = self._tcp.recv(_RECEIVE_BYTES)
        if not data:
            raise ConnectionResetError("the server closed the connection")
        self._incoming.write(data)

    def send_records(self, *pieces: bytes) -> None:
        for piece in pieces:
            self._tls.write(piece)
        self.send_flight()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while True:
            with suppress(ssl.SSLWantReadError):
                data = self._tls.read(len(buffer))
                buffer[: len(data)] = data
                return len(data)
            self.take_in()


class Connection:
    def __init__(self, tcp: socket.socket, peer: tuple[str, int], context: ssl.SSLContext) -> None:
        self.tcp = tcp
        self._peer = peer
        self._stream = _TlsStream(tcp, context)
        self._reader = io.BufferedReader(self._stream)
        self._began_ms: float | None = None
        tcp.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._stream.advance_handshake()  # The ClientHello is ready before any clock starts.

    @property
    def port(self) -> int:
        return int(self.tcp.getsockname()[1])

    def send_syn(self) -> float:
        """Returns when it was sent."""
        self.tcp.setblocking(False)
        self._began_ms = now_ms()
        with suppress(BlockingIOError):
            self.tcp.connect(self._peer)
        self.tcp.settimeout(_TIMEOUT_S)
        return self._began_ms

    def await_connected(self) -> None:
        poller = select.poll()
        poller.register(self.tcp, select.POLLOUT)
        poller.poll(_TIMEOUT_S * 1000)
        self.tcp.getpeername()  # Raises unless connected.

    def connect(self) -> "Connection":
        self.send_syn()
        self.await_connected()
        return self

    def send_hello(self) -> None:
        self._stream.send_flight()

    def finish_handshake(self, stall_ms: float = 0) -> float:
        """Holds the client's second flight for a while, and returns how long it really was."""
        while not self._stream.has_flight:
            self._stream.take_in()
            self._stream.advance_handshake()
        stalled_ms = sleep_ms(stall_ms)
        self._stream.send_flight()
        while not self._stream.advance_handshake():
            self._stream.take_in()
        return stalled_ms

    def handshake(self) -> "Connection":
        self.send_hello()
        self.finish_handshake()
        return self

    def open(self) -> "Connection":
        return self.connect().handshake()

    def restart_clock(self) -> None:
        """Makes the next response's time count from now."""
        self._began_ms = now_ms()

    def send(self, *pieces: bytes) -> float:
        """Sends each piece in TLS records of its own, and returns when that began."""
        sent_ms = now_ms()
        self._began_ms = self._began_ms or sent_ms
        self._stream.send_records(*pieces)
        return sent_ms

    def receive(self, request: Request) -> Response:
        """Reads one response, which may be an interim one."""
        (_, code, *_), headers = http1.read_head(self._reader)
        status = int(code)
        expected = http1.has_body(request.method, status)
        body = http1.read_body(self._reader, headers) if expected else b""
        ended_ms = now_ms()
        began_ms, self._began_ms = self._began_ms or ended_ms, None
        return Response(request, status, headers, body, began_ms, ended_ms)

    def fetch(self, request: Request | None = None) -> Response:
        request = request or Request()
        self.send(request.encode())
        return self.receive(request)

    def close(self) -> None:
        self.tcp.close()

    def reset(self) -> None:
        """Leaves with a RST."""
        self.tcp.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        self.close()


def fetch_together(connections: list[Connection], requests: list[Request]) -> list[Response]:
    """Has one request in flight on each connection at once, for as many as there are requests."""
    pairs = list(zip(connections, requests, strict=False))
    for connection, request in pairs:
        connection.send(request.encode())
    return [connection.receive(request) for connection, request in pairs]
