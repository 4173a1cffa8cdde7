"""HTTP/2 frames, with headers as HPACK literals or as references into the table."""

import struct

PREFACE = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"
DATA, HEADERS, PRIORITY, RESET, SETTINGS, PROMISE, PING, GOAWAY, WINDOW, CONTINUATION = range(10)
END_STREAM, END_HEADERS, PADDED, HAS_PRIORITY = 1, 4, 8, 32


def frame(kind, flags=0, stream=0, payload=b""):
    return struct.pack(">I", len(payload))[1:] + struct.pack(">BBI", kind, flags, stream) + payload


def integer(value, bits, prefix=0):
    limit = 2**bits - 1
    if value < limit:
        return bytes([prefix | value])
    out, value = [prefix | limit], value - limit
    while value >= 128:
        out, value = [*out, value % 128 + 128], value // 128
    return bytes([*out, value])


def string(text):
    return integer(len(text), 7) + text.encode()


def literal(name, value, remember=False):
    return bytes([0x40 if remember else 0]) + string(name) + string(value)


def remembered(age):
    """The entry that was added `age` entries ago."""
    return integer(62 + age, 7, 0x80)


def get(stream, path, more=b"", ends=True):
    block = literal(":method", "GET") + literal(":path", path) + more
    return frame(HEADERS, END_HEADERS | ends, stream, block)


def status(stream, code, more=b"", ends=True):
    return frame(HEADERS, END_HEADERS | ends, stream, literal(":status", str(code)) + more)


def word(kind, stream, value):
    return frame(kind, 0, stream, struct.pack(">I", value))


def initial_window(size):
    return frame(SETTINGS, payload=struct.pack(">HI", 4, size))
