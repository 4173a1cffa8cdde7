"""HPACK for the lab's client: nghttp2's coder, and literals that are coded by hand."""

import ctypes
from ctypes import byref, c_char_p, c_int, c_size_t, c_ssize_t, c_uint8, c_void_p

from lab.errors import LabError
from lab.http1 import Headers

TABLE_BYTES = 4096

_FINAL, _EMITTED = 1, 2
_SLACK_BYTES = 64

_nghttp2 = ctypes.CDLL("libnghttp2.so.14")
_nghttp2.nghttp2_hd_deflate_hd.restype = c_ssize_t
_nghttp2.nghttp2_hd_inflate_hd2.restype = c_ssize_t


class _Field(ctypes.Structure):
    _fields_ = (
        ("name", c_void_p),
        ("value", c_void_p),
        ("name_size", c_size_t),
        ("value_size", c_size_t),
        ("flags", c_uint8),
    )


class Encoder:
    """Uses the dynamic table and Huffman's code, as a browser does."""

    def __init__(self) -> None:
        self._state = c_void_p()
        _checked(_nghttp2.nghttp2_hd_deflate_new(byref(self._state), c_size_t(TABLE_BYTES)))

    def __del__(self) -> None:
        _nghttp2.nghttp2_hd_deflate_del(self._state)

    def resize(self, table_bytes: int) -> None:
        """The next block announces it."""
        _checked(_nghttp2.nghttp2_hd_deflate_change_table_size(self._state, c_size_t(table_bytes)))

    def encode(self, headers: Headers) -> bytes:
        pairs = [(name.encode(), value.encode()) for name, value in headers]
        fields = (_Field * len(pairs))(
            *(_Field(_address(n), _address(v), len(n), len(v)) for n, v in pairs)
        )
        block = ctypes.create_string_buffer(sum(len(n + v) + _SLACK_BYTES for n, v in pairs))
        size = _nghttp2.nghttp2_hd_deflate_hd(
            self._state, block, c_size_t(len(block)), fields, c_size_t(len(fields))
        )
        return block.raw[: _checked(size)]


class Decoder:
    def __init__(self) -> None:
        self._state = c_void_p()
        _checked(_nghttp2.nghttp2_hd_inflate_new(byref(self._state)))

    def __del__(self) -> None:
        _nghttp2.nghttp2_hd_inflate_del(self._state)

    def decode(self, block: bytes) -> dict[str, str]:
        headers = {}
        field, flags = _Field(), c_int()
        while not flags.value & _FINAL:
            used = _nghttp2.nghttp2_hd_inflate_hd2(
                self._state, byref(field), byref(flags), block, c_size_t(len(block)), 1
            )
            if flags.value & _EMITTED:
                name = ctypes.string_at(field.name, field.name_size).decode()
                headers[name] = ctypes.string_at(field.value, field.value_size).decode()
            block = block[_checked(used) :]
        _nghttp2.nghttp2_hd_inflate_end_headers(self._state)
        return headers


def literals(headers: Headers, indexing: bool = False) -> bytes:
    """Every name and value in full, and in the clear. With `indexing` each enters the table."""
    kind = b"\x40" if indexing else b"\x00"
    return b"".join(kind + _string(name) + _string(value) for name, value in headers)


def _string(text: str) -> bytes:
    data = text.encode()
    if len(data) < 0x7F:
        return bytes([len(data)]) + data
    size, rest = [0x7F], len(data) - 0x7F
    while rest >= 0x80:
        size.append(rest & 0x7F | 0x80)
        rest >>= 7
    return bytes([*size, rest]) + data


def _address(data: bytes) -> c_void_p:
    return ctypes.cast(c_char_p(data), c_void_p)


def _checked(result: int) -> int:
    if result < 0:
        raise LabError(f"nghttp2's HPACK coder failed with {result}")
    return result
