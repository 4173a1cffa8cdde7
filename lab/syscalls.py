"""The system calls that Python 3.11 has no wrapper for. Each raises OSError on failure."""

import ctypes
import os
import platform
import struct

CLONE_NEWNS = 0x00020000
CLONE_NEWPID = 0x20000000
CLONE_NEWNET = 0x40000000
MS_REC = 0x4000
MS_PRIVATE = 0x40000

_PR_SET_PDEATHSIG = 1
_SYS_BPF = 321 if platform.machine() == "x86_64" else 280
_BPF_PROG_LOAD = 5
_BPF_PROG_TYPE_TRACEPOINT = 5

_libc = ctypes.CDLL(None, use_errno=True)


def _checked(name: str, result: int) -> int:
    if result < 0:
        error = ctypes.get_errno()
        raise OSError(error, f"{name}: {os.strerror(error)}")
    return result


def unshare(flags: int) -> None:
    _checked("unshare", _libc.unshare(flags))


def setns(fd: int, kind: int) -> None:
    _checked("setns", _libc.setns(fd, kind))


def mount(target: str, filesystem: str = "none", flags: int = 0) -> None:
    name = filesystem.encode()
    _checked("mount", _libc.mount(name, target.encode(), name, ctypes.c_ulong(flags), None))


def signal_on_parent_death(number: int) -> None:
    _checked("prctl", _libc.prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(number)))


def load_empty_bpf_program() -> None:
    """Loads a tracing program that only returns, attaches it nowhere, and drops it."""
    set_r0_to_zero, leave = struct.pack("BBhi", 0xB7, 0, 0, 0), struct.pack("BBhi", 0x95, 0, 0, 0)
    code = ctypes.create_string_buffer(set_r0_to_zero + leave)
    licence = ctypes.create_string_buffer(b"Dual BSD/GPL")
    attributes = struct.pack(
        "IIQQ", _BPF_PROG_TYPE_TRACEPOINT, 2, ctypes.addressof(code), ctypes.addressof(licence)
    )
    os.close(_checked("bpf", _libc.syscall(_SYS_BPF, _BPF_PROG_LOAD, attributes, len(attributes))))
