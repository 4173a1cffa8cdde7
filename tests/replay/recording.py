"""Writes recordings from docs/recordings.md alone, and replays them through the agent."""

import struct
import subprocess
import zlib
from dataclasses import dataclass

from lab import paths
from lab.spans import parse_spans

TICK, PACKET_IN, PACKET_OUT, ESTABLISHED, DESCRIBED, ACCEPTED = range(1, 7)
RECEIVED, HANDSHAKE, TLS_READ, TLS_WRITE, CLOSED = range(7, 12)

BOOT_MS = 1_000_000
EPOCH_OFFSET_NS = 1_700_000_000 * 10**9


def ns(ms):
    """A time in a test, as the kernel's clock would give it."""
    return round((BOOT_MS + ms) * 10**6)


@dataclass
class Event:
    ms: float
    kind: int
    flow: int
    body: bytes
    lost: bool = False  # the ring had no room for it


def tick(ms):
    return Event(ms, TICK, 0, struct.pack("<q", EPOCH_OFFSET_NS))


def header(version=1):
    run = struct.pack("<Q72s", 42, b"test-host")
    return struct.pack("<8sII", b"TLRECORD", version, zlib.crc32(run)) + run


def encode(events):
    events = sorted(events, key=lambda event: event.ms)
    parts, lost = [header()], 0
    for event in [tick(-1), *events, tick(events[-1].ms if events else 0)]:
        lost += event.lost
        if not event.lost:
            record = struct.pack("<qQII", ns(event.ms), event.flow, lost, event.kind) + event.body
            parts.append(struct.pack("<II", len(record), zlib.crc32(record)) + record)
    return b"".join(parts)


def run_agent(*arguments, stdin=b"", **options):
    command = [paths.AGENT, *map(str, arguments)]
    result = subprocess.run(command, input=stdin, capture_output=True, timeout=60, **options)
    result.stdout, result.stderr = result.stdout.decode(), result.stderr.decode()
    assert "Sanitizer" not in result.stderr and "runtime error" not in result.stderr
    return result


class Replay:
    def __init__(self, events, *flags):
        result = run_agent("--replay", "-", "--output", "-", *flags, stdin=encode(events))
        assert result.returncode == 0, result.stderr
        self.lines = result.stdout.splitlines()
        self.spans = [span for line in self.lines for span in parse_spans(line)]
        pairs = (pair.split("=") for pair in result.stderr.partition("counts:")[2].split())
        self.counts = {name: int(value) for name, value in pairs}

    @property
    def answers(self):
        return [(span.path, span.status) for span in self.spans]


def phases_ms(span):
    prefix = "throughline.phase."
    return {
        key.removeprefix(prefix).removesuffix("_ns"): value / 10**6
        for key, value in span.attributes.items()
        if key.startswith(prefix)
    }
