"""Just enough HTTP/1.1 framing for the lab's client and backend."""

from collections.abc import Iterable, Mapping
from io import BufferedIOBase

Headers = Iterable[tuple[str, str]]

_CHUNK_BYTES = 3000  # Divides no buffer or record size, so chunks straddle them.


def encode_head(first_line: str, headers: Headers) -> bytes:
    lines = [first_line, *(f"{name}: {value}" for name, value in headers), "", ""]
    return "\r\n".join(lines).encode()


def frame(body: bytes, chunked: bool) -> tuple[tuple[str, str], bytes]:
    """Returns the header that announces a body, and the body as it travels."""
    if not chunked:
        return ("Content-Length", str(len(body))), body
    chunks = [body[start : start + _CHUNK_BYTES] for start in range(0, len(body), _CHUNK_BYTES)]
    encoded = b"".join(b"%x\r\n%s\r\n" % (len(chunk), chunk) for chunk in [*chunks, b""])
    return ("Transfer-Encoding", "chunked"), encoded


def has_body(method: str, status: int) -> bool:
    return method != "HEAD" and status >= 200 and status not in (204, 304)


def read_head(stream: BufferedIOBase) -> tuple[list[str], dict[str, str]]:
    """Returns the first line's words, and the headers with their names in lower case."""
    first_line = stream.readline()
    if not first_line:
        raise ConnectionResetError("the peer closed the connection")
    headers = {}
    while line := stream.readline().strip():
        name, _, value = line.decode().partition(":")
        headers[name.lower()] = value.strip()
    return first_line.decode().split(), headers


def read_body(stream: BufferedIOBase, headers: Mapping[str, str]) -> bytes:
    if headers.get("transfer-encoding") != "chunked":
        return _read_exactly(stream, int(headers.get("content-length", 0)))
    chunks = []
    while size := int(stream.readline(), 16):
        chunks.append(_read_exactly(stream, size))
        stream.readline()
    stream.readline()
    return b"".join(chunks)


def _read_exactly(stream: BufferedIOBase, size: int) -> bytes:
    data = stream.read(size)
    if len(data) < size:
        raise ConnectionResetError("the peer closed the connection inside a body")
    return data
