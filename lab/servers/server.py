"""What every server in the lab has in common.

Each answers any path, as the query string tells it to: `sleep_ms=N` works that long first, and
`status=N` answers with that status. For the proxies, node and Python, `bytes=N` sizes the body.
Each logs "TRACEPARENT PATH STATUS" on its standard output.
"""

import os
import re
import shutil
import signal
from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

from lab import paths
from lab.clock import now_ms, poll, sleep_until, wait_for
from lab.errors import LabError
from lab.namespace import Namespace
from lab.process import Command, Process, state
from lab.tls import Certificate, PrivateOpenSsl, mapped_tls_libraries

BUILT = paths.ROOT / "build/servers"
PROGRAMS = Path(__file__).with_name("programs")

_SOCKET_ROW = re.compile(r": \w+:(\w{4}) \w+:(\w{4})(?: +\S+){6} +(\d+)")
_LOG_LINE = re.compile(r"00-(\w{32})-\S+ (\S+) (\d+)\n")


@dataclass(frozen=True)
class Site:
    """Where one server runs."""

    namespace: Namespace
    folder: Path
    port: int
    certificate: Certificate | None  # None for plaintext.

    @property
    def credentials(self) -> list[Path]:
        """The certificate and its key, or nothing."""
        return [self.certificate.path, self.certificate.key] if self.certificate else []


class Served(NamedTuple):
    """A line of an access log."""

    trace_id: str
    path: str
    status: int


class Server(ABC):
    """One process, run from private copies of its binary and its TLS library."""

    exe: Path
    _process: Process

    def __init__(self, site: Site) -> None:
        self.site = site
        self.port = site.port
        self._environment: dict[str, str] = {}

    @abstractmethod
    def _install(self) -> Command:
        """Puts the copies and the configuration in the site's folder, and returns what to run."""

    def start(self) -> Self:
        """Returns once it listens, and is known to run from its copies."""
        name = type(self).__name__
        command = self.site.namespace.command(*self._install())
        self._process = Process(name, command, self.site.folder, self._environment)
        try:
            if not poll(lambda: self._process.ended or self._listens(), 30) or self._process.ended:
                raise LabError(f"{name} did not start:\n{self._process.stderr}")
            self._check_private()
        except BaseException:
            self.close()
            raise
        return self

    @property
    def pid(self) -> int:
        return self._process.pid

    @property
    def workers(self) -> list[int]:
        """The ids of its threads."""
        return [int(task.name) for task in Path(f"/proc/{self.pid}/task").iterdir()]

    def access_log(self, at_least: int) -> list[Served]:
        """A server may log a request after it has answered, so this waits for a number of lines."""
        wait_for(f"{at_least} log lines", lambda: len(self._log_lines()) >= at_least)
        return [Served(trace_id, path, int(status)) for trace_id, path, status in self._log_lines()]

    def has_accepted(self, client_port: int) -> bool:
        return self._has_socket(client_port)

    def pause(self) -> None:
        """Stops every thread. The kernel goes on completing handshakes and taking in bytes."""
        os.kill(self.pid, signal.SIGSTOP)
        wait_for("the server to stop", lambda: all(state(tid) == "T" for tid in self.workers))

    def resume(self, at_ms: float) -> float:
        """Lets it go on at that moment, and returns when that really was."""
        sleep_until(at_ms)
        resumed_ms = now_ms()
        os.kill(self.pid, signal.SIGCONT)
        return resumed_ms

    def close(self) -> None:
        self._process.kill()

    def _copy_program(self, program: Path) -> Path:
        if not program.exists():
            raise LabError(f"{program} is missing: run scripts/build-servers")
        folder = self.site.folder / "bin"
        folder.mkdir()
        self.exe = Path(shutil.copy(program, folder))
        return self.exe

    def _copy_tls_library(self, linked_by: Path) -> None:
        copies = PrivateOpenSsl(linked_by, self.site.folder / "tls")
        self._environment["LD_LIBRARY_PATH"] = str(copies.folder)

    def _log_lines(self) -> list[tuple[str, str, str]]:
        return _LOG_LINE.findall(self._process.stdout)

    def _listens(self) -> bool:
        return self._has_socket(peer_port=0)

    def _has_socket(self, peer_port: int) -> bool:
        """A listener's peer has port 0, and a connection has no inode until it is accepted."""
        with self.site.namespace.entered():
            tables = [Path(f"/proc/thread-self/net/{name}").read_text() for name in ("tcp", "tcp6")]
        return any(
            (int(local, 16), int(peer, 16)) == (self.port, peer_port) and inode != "0"
            for local, peer, inode in _SOCKET_ROW.findall("".join(tables))
        )

    def _check_private(self) -> None:
        if str(self.exe) not in Path(f"/proc/{self.pid}/maps").read_text():
            raise LabError(f"process {self.pid} must run from {self.exe}")
        for library in mapped_tls_libraries(self.pid):
            if not library.is_relative_to(self.site.folder):
                raise LabError(f"process {self.pid} must use its own copy of {library}")
