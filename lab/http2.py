"""An HTTP/2 client that does nothing unasked but acknowledge SETTINGS.

It never widens a window on its own, and ignores the server's: keep each upload under 64 KB.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

from lab import frames, hpack
from lab.clock import now_ms
from lab.errors import LabError
from lab.frames import ACK, END_HEADERS, END_STREAM, Kind, Setting
from lab.messages import USER_AGENT, Request, Response
from lab.tls import HOST
from lab.wire import Wire

WIDE_WINDOW = 1 << 30


@dataclass
class Stream:
    id: int
    request: Request
    began_ms: float = field(default_factory=now_ms)
    ended_ms: float | None = None
    blocks: list[dict[str, str]] = field(default_factory=list)  # The head, and any trailers.
    body: bytearray = field(default_factory=bytearray)
    was_reset: bool = False


class Http2:
    """Sends its preface when constructed, and does not wait for the server's."""

    def __init__(
        self, wire: Wire, stream_window: int = WIDE_WINDOW, connection_window: int = WIDE_WINDOW
    ) -> None:
        self.wire = wire
        self.encoder = hpack.Encoder()
        self.last_accepted: int | None = None  # The stream that the server's GOAWAY named.
        self._decoder = hpack.Decoder()
        self._streams: dict[int, Stream] = {}
        self._pings_answered = 0

        opening = frames.PREFACE + frames.setting(Setting.INITIAL_WINDOW_SIZE, stream_window)
        if connection_window > frames.DEFAULT_WINDOW:
            opening += frames.window_update(0, connection_window - frames.DEFAULT_WINDOW)
        wire.send(opening)

    def new_stream(self, request: Request) -> Stream:
        """Sends nothing."""
        stream = Stream(2 * len(self._streams) + 1, request)
        self._streams[stream.id] = stream
        return stream

    def fields(self, request: Request) -> list[tuple[str, str]]:
        return [
            (":method", request.method),
            (":scheme", self.wire.scheme),
            (":authority", HOST),
            (":path", request.target),
            ("user-agent", USER_AGENT),
            *((name.lower(), value) for name, value in request.headers),
            *([("traceparent", request.traceparent)] if request.traced else []),
        ]

    def encode(
        self, stream: Stream, compressed: bool = True, piece_bytes: int = frames.MOST_BYTES
    ) -> bytes:
        """The request's frames. Compressed ones must be sent in the order of their making."""
        code = self.encoder.encode if compressed else hpack.literals
        flags = 0 if stream.request.body else END_STREAM
        head = frames.headers(stream.id, code(self.fields(stream.request)), flags, piece_bytes)
        return head + frames.body(stream.id, stream.request.body)

    def send(self, *requests: Request, compressed: bool = True) -> list[Stream]:
        """All in one write."""
        streams = [self.new_stream(request) for request in requests]
        sent_ms = self.wire.send(b"".join(self.encode(stream, compressed) for stream in streams))
        for stream in streams:
            stream.began_ms = sent_ms
        return streams

    def receive(self, stream: Stream) -> Response:
        self.read_until(lambda: stream.ended_ms is not None)
        if stream.was_reset or stream.ended_ms is None:
            raise LabError(f"the server reset stream {stream.id}")
        headers = {name: value for block in stream.blocks for name, value in block.items()}
        status, body = int(headers[":status"]), bytes(stream.body)
        return Response(stream.request, status, headers, body, stream.began_ms, stream.ended_ms)

    def fetch_together(self, *requests: Request, compressed: bool = True) -> list[Response]:
        return [self.receive(stream) for stream in self.send(*requests, compressed=compressed)]

    def fetch(self, request: Request | None = None) -> Response:
        return self.fetch_together(request or Request())[0]

    def ping(self) -> None:
        """Returns once the server has read all that was sent before."""
        answered = self._pings_answered
        self.wire.send(frames.ping())
        self.read_until(lambda: self._pings_answered > answered)

    def read_until(self, done: Callable[[], bool]) -> None:
        while not done():
            self._take(*self._read_frame())

    def _read_frame(self) -> tuple[int, int, int, bytes]:
        """A header block comes whole, as one HEADERS."""
        size, kind, flags, stream = frames.parse_header(self.wire.read(frames.HEADER_BYTES))
        payload = self.wire.read(size)
        if kind in (Kind.HEADERS, Kind.CONTINUATION) and not flags & END_HEADERS:
            payload += self._read_frame()[-1]
        return kind, flags, stream, payload

    def _take(self, kind: int, flags: int, stream: int, payload: bytes) -> None:
        if kind == Kind.SETTINGS and not flags & ACK:
            self.wire.send(frames.frame(Kind.SETTINGS, ACK, 0))
        elif kind == Kind.PING:
            self._pings_answered += 1
        elif kind == Kind.GOAWAY:
            self.last_accepted = int.from_bytes(payload[:4])
        elif kind in (Kind.HEADERS, Kind.DATA, Kind.RST_STREAM) and stream in self._streams:
            self._take_for_stream(self._streams[stream], kind, flags, payload)

    def _take_for_stream(self, stream: Stream, kind: int, flags: int, payload: bytes) -> None:
        if kind == Kind.HEADERS:
            stream.blocks.append(self._decoder.decode(payload))
        elif kind == Kind.DATA:
            stream.body += payload
        elif stream.ended_ms is None:
            stream.was_reset = True
        if stream.was_reset or flags & END_STREAM:
            stream.ended_ms = now_ms()
