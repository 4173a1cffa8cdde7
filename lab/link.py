"""The shaped link: controls the relay, and reads its log of every TCP segment."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from lab import paths
from lab.clock import wait_for
from lab.errors import LabError
from lab.process import Dialogue
from lab.scheduling import CLIENT_CORE, Priority, hasten

_SYN = 0x02
_RST = 0x04


class Direction(StrEnum):
    UP = "up"  # From the client to the server.
    DOWN = "down"


@dataclass(frozen=True)
class Segment:
    direction: Direction
    dropped: bool
    entered_ms: float
    left_ms: float  # When the far side got it, or when it was dropped.
    client_port: int
    flags: int
    sequence: int
    window: int  # Unscaled.
    payload_bytes: int

    @staticmethod
    def parse(line: str) -> "Segment":
        direction, fate, *numbers = line.split()
        entered_ns, left_ns, *header = map(int, numbers)
        return Segment(
            Direction(direction), fate == "dropped", entered_ns / 1e6, left_ns / 1e6, *header
        )

    @property
    def delay_ms(self) -> float:
        return self.left_ms - self.entered_ms

    @property
    def is_syn(self) -> bool:
        return bool(self.flags & _SYN)

    @property
    def has_data(self) -> bool:
        return self.payload_bytes > 0

    @property
    def closes_window(self) -> bool:
        return self.window == 0 and not self.flags & _RST


class Link:
    def __init__(self, client_device: str, server_device: str, log: Path) -> None:
        if not paths.RELAY.exists():
            raise LabError(f"{paths.RELAY} is missing: run scripts/build")
        self._relay = Dialogue("the relay", [paths.RELAY, client_device, server_device, log])
        self._relay.hear()
        hasten(self._relay.pid, Priority.LINK, CLIENT_CORE)
        self._log = log.open("rb")
        self._segments: list[Segment] = []
        self.round_trip_ms = 0.0

    def shape(self, round_trip_ms: float = 0, megabits_per_s: float = 0) -> None:
        """Sets both directions' delay and rate (0 is no limit), and ends all dropping."""
        self.round_trip_ms = round_trip_ms
        for direction in Direction:
            self._command(f"{direction} delay {round(round_trip_ms / 2 * 1e6)}")
            self._command(f"{direction} rate {round(megabits_per_s * 1e6)}")
            self.drop(direction, nth=0)
            self.lose(direction, share=0)

    def drop(self, direction: Direction, nth: int = 1) -> None:
        """Drops the nth data segment from now, once."""
        self._command(f"{direction} drop {nth}")

    def lose(self, direction: Direction, share: float, seed: int = 0) -> None:
        """Drops a share of the data segments. The same seed drops the same ones."""
        self._command(f"{direction} seed {seed}")
        self._command(f"{direction} loss {round(share * 1e6)}")

    def segments(
        self, direction: Direction, since_ms: float, client_port: int | None = None
    ) -> list[Segment]:
        """The segments that entered since that moment and have left or been dropped."""
        unread_bytes = self._command("flush") - self._log.tell()
        self._segments += map(Segment.parse, self._log.read(unread_bytes).decode().splitlines())
        return [
            segment
            for segment in self._segments
            if segment.entered_ms >= since_ms
            and segment.direction == direction
            and client_port in (None, segment.client_port)
        ]

    def first(
        self,
        direction: Direction,
        since_ms: float,
        client_port: int | None = None,
        where: Callable[[Segment], bool] = lambda _: True,
    ) -> Segment:
        """Waits for the first such segment to leave the link."""
        return wait_for(
            f"a segment going {direction}",
            lambda: next(filter(where, self.segments(direction, since_ms, client_port)), None),
        )

    def close(self) -> None:
        self._log.close()
        self._relay.kill()

    def _command(self, line: str) -> int:
        """Returns how many bytes of whole lines the log holds."""
        self._relay.say(line)
        return int(self._relay.hear())
