"""The memory that a family of processes holds, in user space and in BPF maps."""

import re
from dataclasses import dataclass
from pathlib import Path

from lab.process import family

_MAP_MAPPING = "anon_inode:bpf-map"
_SOCKET_STORAGE = 24
_RING = 27


@dataclass(frozen=True)
class Footprint:
    """In bytes."""

    resident: int
    maps: int
    ring: int

    @property
    def without_ring(self) -> int:
        return self.resident + self.maps


def footprint(pid: int, sockets: int) -> Footprint:
    """A page that two of the processes share is counted twice, which errs on the high side."""
    pids = family(pid)
    maps = {info["map_id"]: info for pid in pids for info in _map_infos(pid)}.values()
    return Footprint(
        resident=sum(_resident_outside_maps(pid) for pid in pids),
        maps=sum(_map_bytes(info, sockets) for info in maps if info["map_type"] != _RING),
        ring=sum(info["max_entries"] for info in maps if info["map_type"] == _RING),
    )


def peak_resident(pid: int) -> int:
    """The most that each of the family has ever had resident, summed, in bytes."""
    statuses = "".join(Path(f"/proc/{member}/status").read_text() for member in family(pid))
    return sum(map(int, re.findall(r"VmHWM:\s+(\d+) kB", statuses))) * 1024


def _map_bytes(info: dict[str, int], sockets: int) -> int:
    """The kernel leaves values that hang on sockets out of a map's own figure."""
    on_sockets = info["value_size"] * sockets if info["map_type"] == _SOCKET_STORAGE else 0
    return info["memlock"] + on_sockets


def _resident_outside_maps(pid: int) -> int:
    total_kb, in_map = 0, False
    for line in Path(f"/proc/{pid}/smaps").read_text().splitlines():
        key, value, *_ = line.split()
        if not key.endswith(":"):
            in_map = line.endswith(_MAP_MAPPING)
        elif key == "Rss:" and not in_map:
            total_kb += int(value)
    return total_kb * 1024


def _map_infos(pid: int) -> list[dict[str, int]]:
    infos = []
    for path in Path(f"/proc/{pid}/fdinfo").iterdir():
        try:
            fields = (line.partition(":\t") for line in path.read_text().splitlines())
        except FileNotFoundError:
            continue
        infos.append({key: int(value) for key, _, value in fields if value.isdigit()})
    return [info for info in infos if "map_type" in info]
