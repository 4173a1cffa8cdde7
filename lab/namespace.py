"""A named network namespace, and the ways to act inside it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lab import syscalls
from lab.process import Command, run


class Namespace:
    def __init__(self, name: str) -> None:
        self.name = name
        self._path = Path("/run/netns") / name
        run("ip", "netns", "add", name)
        self.ip("link set lo up")

    def ip(self, arguments: str) -> None:
        run(*self.command("ip", *arguments.split()))

    def command(self, *command: str | int | Path) -> Command:
        """Wraps a command to run here. It keeps its pid and its view of /sys."""
        return ["nsenter", f"--net={self._path}", *command]

    def configure(self, setting: str, value: str) -> None:
        """Writes a file under /proc/sys/net, which belongs to this namespace alone."""
        with self.entered():
            (Path("/proc/sys/net") / setting).write_text(value)

    @contextmanager
    def entered(self) -> Iterator[None]:
        """Moves this thread here for a while. A socket stays where it was made."""
        home = os.open("/proc/thread-self/ns/net", os.O_RDONLY)
        try:
            with self._path.open() as target:
                syscalls.setns(target.fileno(), syscalls.CLONE_NEWNET)
            yield
        finally:
            syscalls.setns(home, syscalls.CLONE_NEWNET)
            os.close(home)

    def close(self) -> None:
        run("ip", "netns", "delete", self.name)
