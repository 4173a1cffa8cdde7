"""A blocking connection to nginx, with TLS or without, that can carry any protocol."""

import socket
import ssl

from lab import http1
from lab.clock import now_ms
from lab.messages import Request, Response
from lab.namespace import Namespace
from lab.tls import HOST

_TIMEOUT_S = 20


class Wire:
    """Open once constructed. A `prelude` is sent in the clear, ahead of any handshake."""

    def __init__(
        self,
        namespace: Namespace,
        peer: tuple[str, int],
        context: ssl.SSLContext | None,
        prelude: bytes = b"",
    ) -> None:
        with namespace.entered():
            self._socket = socket.create_connection(peer, _TIMEOUT_S)
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._socket.sendall(prelude)
        if context:
            self._socket = context.wrap_socket(self._socket, server_hostname=HOST)
        self._reader = self._socket.makefile("rb")
        self.scheme = "https" if context else "http"
        self.port: int = self._socket.getsockname()[1]

    def limit_receive_buffer(self, size: int) -> None:
        """So that the kernel takes little that the reader has not asked for."""
        self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, size)

    def send(self, data: bytes) -> float:
        """Returns when that began."""
        sent_ms = now_ms()
        self._socket.sendall(data)
        return sent_ms

    def read(self, size: int) -> bytes:
        data = self._reader.read(size)
        if len(data) < size:
            raise ConnectionResetError("the server closed the connection")
        return data

    def read_head(self) -> tuple[int, dict[str, str]]:
        """An HTTP/1 response's status and headers."""
        (_, code, *_), headers = http1.read_head(self._reader)
        return int(code), headers

    def fetch(self, request: Request | None = None) -> Response:
        """One exchange of HTTP/1.1."""
        request = request or Request()
        began_ms = self.send(request.encode())
        status, headers = self.read_head()
        expected = http1.has_body(request.method, status)
        body = http1.read_body(self._reader, headers) if expected else b""
        return Response(request, status, headers, body, began_ms, now_ms())

    def close(self) -> None:
        self._reader.close()
        self._socket.close()
