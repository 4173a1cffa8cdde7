"""HTTP/2's frames, as they travel."""

import struct
from enum import IntEnum

PREFACE = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"
HEADER_BYTES = 9
MOST_BYTES = 16_384
DEFAULT_WINDOW = 65_535

END_STREAM = ACK = 0x1
END_HEADERS = 0x4
PADDED = 0x8
PRIORITY = 0x20

CANCEL = 8


class Kind(IntEnum):
    DATA = 0
    HEADERS = 1
    PRIORITY = 2
    RST_STREAM = 3
    SETTINGS = 4
    PUSH_PROMISE = 5
    PING = 6
    GOAWAY = 7
    WINDOW_UPDATE = 8
    CONTINUATION = 9


class Setting(IntEnum):
    HEADER_TABLE_SIZE = 1
    INITIAL_WINDOW_SIZE = 4


def frame(kind: int, flags: int, stream: int, payload: bytes = b"") -> bytes:
    return len(payload).to_bytes(3) + struct.pack("!BBI", kind, flags, stream) + payload


def parse_header(header: bytes) -> tuple[int, int, int, int]:
    """Returns the payload's size, the kind, the flags and the stream."""
    kind, flags, stream = struct.unpack("!BBI", header[3:])
    return int.from_bytes(header[:3]), kind, flags, stream


def headers(stream: int, block: bytes, flags: int, piece_bytes: int = MOST_BYTES) -> bytes:
    """HEADERS, and as many CONTINUATIONs as the block needs."""
    pieces = _cut(block, piece_bytes)
    return b"".join(
        frame(
            Kind.CONTINUATION if number else Kind.HEADERS,
            (0 if number else flags) | (END_HEADERS if number == len(pieces) - 1 else 0),
            stream,
            piece,
        )
        for number, piece in enumerate(pieces)
    )


def body(stream: int, data: bytes) -> bytes:
    """The last frame ends the stream. No data gives no frame."""
    pieces = _cut(data, MOST_BYTES)
    return b"".join(
        frame(Kind.DATA, END_STREAM if number == len(pieces) - 1 else 0, stream, piece)
        for number, piece in enumerate(pieces)
    )


def setting(name: Setting, value: int) -> bytes:
    return frame(Kind.SETTINGS, 0, 0, struct.pack("!HI", name, value))


def window_update(stream: int, increment: int) -> bytes:
    return frame(Kind.WINDOW_UPDATE, 0, stream, increment.to_bytes(4))


def cancel(stream: int) -> bytes:
    return frame(Kind.RST_STREAM, 0, stream, CANCEL.to_bytes(4))


def ping() -> bytes:
    return frame(Kind.PING, 0, 0, bytes(8))


def goaway() -> bytes:
    return frame(Kind.GOAWAY, 0, 0, bytes(8))


def _cut(data: bytes, size: int) -> list[bytes]:
    return [data[start : start + size] for start in range(0, len(data), size)]
