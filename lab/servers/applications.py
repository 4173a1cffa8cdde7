"""Servers that answer requests themselves. Their sources are in programs/."""

import _ssl
import shutil
import sys
from pathlib import Path

from lab.process import Command, run
from lab.servers.server import BUILT, PROGRAMS, Server


class BoringSsl(Server):
    """C, with a thread for each connection, on a shared BoringSSL."""

    def _install(self) -> Command:
        exe = self._copy_program(BUILT / "boringssl")
        self._copy_tls_library(exe)
        return [exe, self.port, *self.site.credentials]


class Node(Server):
    """OpenSSL is linked in, and fed from memory."""

    def _install(self) -> Command:
        exe = self._copy_program(BUILT / "node/node")
        return [exe, PROGRAMS / "server.js", self.port, *self.site.credentials]


class PythonThreads(Server):
    _model = "threads"

    def _install(self) -> Command:
        exe = self._copy_program(Path(sys.executable).resolve())
        self._copy_tls_library(Path(_ssl.__file__))
        self._environment["PYTHONHOME"] = sys.base_prefix
        return [exe, PROGRAMS / "server.py", self._model, self.port, *self.site.credentials]


class PythonAsyncio(PythonThreads):
    _model = "asyncio"


class Go(Server):
    def _install(self) -> Command:
        return [self._copy_program(BUILT / "go"), self.port, *self.site.credentials]


class Java(Server):
    _OPTIONS = (
        "-XX:TieredStopAtLevel=1",
        "-XX:+UseSerialGC",
        "-XX:-UsePerfData",
        "-Dsun.net.httpserver.nodelay=true",
    )

    def _install(self) -> Command:
        launcher = Path(shutil.which("java") or "java").resolve()
        exe = self._copy_program(launcher)
        (self.site.folder / "lib").symlink_to(launcher.parent.parent / "lib")
        return [exe, *self._OPTIONS, *self._key_store(), "-cp", BUILT / "java", "Server", self.port]

    def _key_store(self) -> list[str]:
        if not self.site.credentials:
            return []
        certificate, key = self.site.credentials
        store = self.site.folder / "keys.p12"
        run(
            *("openssl", "pkcs12", "-export", "-passout", "pass:lab"),
            *("-in", certificate, "-inkey", key, "-out", store),
        )
        return [f"-Djavax.net.ssl.keyStore={store}", "-Djavax.net.ssl.keyStorePassword=lab"]
