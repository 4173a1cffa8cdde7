"""Boots one of Debian's kernels, with no disk and no network, and runs a command on it.

The guest's clock counts instructions, at one a nanosecond, and leaps over idle time. So the guest
is a machine of about 1 GHz, however slow the emulation or busy the host, and a test that measures
time can keep the tolerance that it has on real hardware.
"""

import re
import shlex
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass

from lab import paths
from lab.errors import LabError
from lab.process import words
from lab.vm import debian, initramfs

_STATUS = "guest: exit status"
_TIMEOUT_S = 3600

# With AES instructions. Without, a client spends 50 ms on an upload before any of it is sent.
_BOARDS = {
    "amd64": ("qemu-system-x86_64", "-machine", "q35", "-cpu", "Westmere,+rdrand"),
    "arm64": ("qemu-system-aarch64", "-machine", "virt", "-cpu", "cortex-a72"),
}
_CONSOLES = {"amd64": "ttyS0", "arm64": "ttyAMA0"}
_BUILDS = {"amd64": paths.ROOT / "build", "arm64": paths.ROOT / "build/arm64"}


@dataclass(frozen=True)
class Machine:
    release: str  # Debian's
    architecture: str


MACHINES = {
    "5.10": Machine("bullseye", "amd64"),
    "6.1": Machine("bookworm", "amd64"),
    "6.12": Machine("trixie", "amd64"),
    "6.1-arm64": Machine("bookworm", "arm64"),
}


@dataclass(frozen=True)
class Outcome:
    status: int
    console: str


def boot(machine: Machine, command: Sequence[str], echo: bool = False) -> Outcome:
    """Runs the command as root in a copy of the project. With `echo`, prints as it goes."""
    architecture = machine.architecture
    kernel = debian.kernel(machine.release, architecture)
    script = f'THROUGHLINE_EMULATED=1 CI=1 {shlex.join(command)}; echo "{_STATUS} $?"'
    settings = (
        f"console={_CONSOLES[architecture]} loglevel=5 panic=-1 mitigations=off cryptomgr.notests"
    )

    with tempfile.NamedTemporaryFile(dir=debian.CACHE) as image:
        initramfs.write(image, debian.root(architecture), kernel, _BUILDS[architecture], script)
        image.flush()
        qemu = (
            *("timeout", "--foreground", _TIMEOUT_S, *_BOARDS[architecture]),
            *("-accel", "tcg", "-icount", "shift=0,sleep=off", "-m", "2G"),
            *("-nodefaults", "-no-reboot", "-display", "none", "-serial", "stdio"),
            *("-kernel", next(kernel.glob("boot/vmlinuz-*")), "-initrd", image.name),
            *("-append", settings),
        )
        console = _read_console(words(qemu), echo)
    if not (status := re.search(rf"{_STATUS} (\d+)", console)):
        raise LabError(f"the guest did not finish its command:\n{console}")
    return Outcome(int(status[1]), console)


def _read_console(command: list[str], echo: bool) -> str:
    lines = []
    with subprocess.Popen(
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    ) as qemu:
        for line in qemu.stdout or ():
            lines.append(line)
            if echo:
                print(line, end="", flush=True)
    return "".join(lines)
