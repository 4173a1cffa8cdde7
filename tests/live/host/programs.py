"""The lab's C server on OpenSSL, and the ways in which a host may run it."""

import re
import shutil
import socket
from contextlib import ExitStack
from pathlib import Path

from lab.client import Connection, tls_context
from lab.clock import wait_for
from lab.namespace import Namespace
from lab.process import Process, children, run
from lab.servers.server import PROGRAMS, Server

PORT = 8443


class Build:
    """The server with OpenSSL linked in: whole, stripped, and as a debug file."""

    def __init__(self, folder):
        self.whole, self.stripped, self.debug = (
            folder / name for name in ("whole", "stripped", "debug")
        )
        run(
            *("gcc", "-D_GNU_SOURCE", "-pthread", "-Wl,--build-id", PROGRAMS / "boringssl.c"),
            *("-l:libssl.a", "-l:libcrypto.a", "-o", self.whole),
        )
        run("objcopy", "--strip-all", self.whole, self.stripped)
        run("objcopy", "--only-keep-debug", self.whole, self.debug)
        self.id = re.search(r"Build ID: (\w+)", run("readelf", "--notes", self.whole))[1]
        self.debug_path = Path(f"usr/lib/debug/.build-id/{self.id[:2]}/{self.id[2:]}.debug")


def running(program):
    """A kind of server, for `lab.server`."""

    class Copy(Server):
        def _install(self):
            return [self._copy_program(program), self.port, *self.site.credentials]

    return Copy


def make_image(lab, program):
    """A root folder with the program as /server, its libraries, and the lab's certificate."""
    image = lab.folder("image")
    libraries = re.findall(r"/\S+", run("ldd", program))
    for file in map(Path, [*libraries, lab.certificate.path, lab.certificate.key]):
        add_file(image, file.relative_to("/"), file)
    add_file(image, "server", program)
    return image


def add_file(root, path, source):
    (root / path).parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(source, root / path)
    return root / path


class Container:
    """An image's server in pid, mount and network namespaces of its own, on an overlay."""

    _START = """
        [ -z "$3" ] || echo $$ > "$3/cgroup.procs"
        mount -t overlay overlay -o "lowerdir=$1:$2/empty" "$2/root"
        root=$2/root && shift 3 && exec chroot "$root" /server "$@"
    """

    def __init__(self, lab, image, cgroup=""):
        folder = lab.folder("container")
        for name in ("empty", "root"):
            (folder / name).mkdir()
        self._tls = tls_context(lab.certificate.path, "1.3")
        self._cleanup = ExitStack()
        self._network = Namespace(folder.name)
        self._cleanup.callback(self._network.close)
        command = self._network.command(
            *("unshare", "--mount", "--pid", "--fork", "sh", "-ec", self._START, "sh"),
            *(image, folder, cgroup, PORT, lab.certificate.path, lab.certificate.key),
        )
        self._process = Process("container", command, folder)
        self._cleanup.callback(self._process.kill)

    def wait_until_listening(self):
        listeners = self._network.command("ss", "--no-header", "--listening", "--tcp")
        wait_for("the container to listen", lambda: self._process.ended or run(*listeners))
        assert not self._process.ended, self._process.stderr
        (self.pid,) = children(self._process.pid)
        return self

    def connection(self):
        with self._network.entered():
            tcp = self._cleanup.enter_context(socket.socket())
        return Connection(tcp, ("127.0.0.1", PORT), self._tls)

    def fetch(self):
        return self.connection().open().fetch()

    def close(self):
        self._cleanup.close()
