"""Servers that pass each request on, to the lab's backend unless they are told otherwise."""

import json
import shutil
from pathlib import Path
from string import Template

from lab import backend
from lab.process import Command
from lab.servers.server import BUILT, PROGRAMS, Server, Site

RELEASE_BY_OPENSSL = {"1.1.1": "bullseye", "3.0": "bookworm", "3.5": "trixie"}


class _DebianProxy(Server):
    """The package of the Debian release that has that OpenSSL, on that release's own libc."""

    def __init__(self, site: Site, openssl: str = "3.0", upstream_port: int = backend.PORT) -> None:
        super().__init__(site)
        self._root = BUILT / RELEASE_BY_OPENSSL[openssl]
        self._upstream_port = upstream_port

    def _copy_package(self, program: str) -> Command:
        exe = self._copy_program(self._root / "usr/sbin" / program)
        folders = [*self._root.glob("lib/*-linux-gnu"), *self._root.glob("usr/lib/*-linux-gnu")]
        for name in ("libssl", "libcrypto"):
            shutil.copy(_find(folders, f"{name}.so.*"), exe.parent)
        search_path = ":".join(map(str, [exe.parent, *folders]))
        return [_find(folders, "ld-linux*"), "--library-path", search_path, exe]


def _find(folders: list[Path], pattern: str) -> Path:
    return next(path for folder in folders for path in folder.glob(pattern))


class HaProxy(_DebianProxy):
    def _install(self) -> Command:
        credentials = self.site.folder / "credentials.pem"
        credentials.write_text("".join(path.read_text() for path in self.site.credentials))
        self._environment |= {
            "PORT": str(self.port),
            "CREDENTIALS": str(credentials),
            "UPSTREAM_PORT": str(self._upstream_port),
        }
        return [*self._copy_package("haproxy"), "-db", "-f", PROGRAMS / "haproxy.cfg"]


class NginxProxy(_DebianProxy):
    def _install(self) -> Command:
        certificate, key = self.site.credentials
        configuration = self.site.folder / "nginx.conf"
        values = {"port": self.port, "upstream_port": self._upstream_port}
        template = (PROGRAMS / "proxy.conf").read_text()
        configuration.write_text(template % {**values, "certificate": certificate, "key": key})
        return [*self._copy_package("nginx"), "-p", self.site.folder, "-c", configuration]


class Envoy(Server):
    """BoringSSL is linked in, and the binary is stripped."""

    def _install(self) -> Command:
        configuration = self.site.folder / "envoy.yaml"
        configuration.write_text(
            Template((PROGRAMS / "envoy.yaml").read_text()).substitute(
                port=self.port,
                upstream_port=backend.PORT,
                transport_socket=json.dumps(self._transport_socket()),
            )
        )
        return [
            self._copy_program(BUILT / "envoy/envoy/_bin/envoy"),
            *("--config-path", configuration, "--concurrency", 2, "--log-level", "warn"),
            *("--disable-hot-restart", "--file-flush-interval-msec", 20),
        ]

    def _transport_socket(self) -> object:
        if not self.site.credentials:
            return None
        certificate, key = ({"filename": str(path)} for path in self.site.credentials)
        return {
            "name": "envoy.transport_sockets.tls",
            "typed_config": {
                "@type": "type.googleapis.com/"
                "envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext",
                "common_tls_context": {
                    "tls_certificates": [{"certificate_chain": certificate, "private_key": key}]
                },
            },
        }
