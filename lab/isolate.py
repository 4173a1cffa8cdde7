"""Runs a command in pid, mount and network namespaces of its own.

    python3 -m lab.isolate COMMAND [ARGUMENT...]

Three processes result: the caller, which stays outside and waits; pid 1, which reaps; and the
command. When any of them ends, however it ends, the kernel kills all that is inside, and the
mounts, interfaces and scratch files go with it. The exit status is the command's.

Where namespaces cannot be made, it says why and runs the command as it is, so that tests can
report a skip. The lab refuses to start there.
"""

import os
import select
import signal
import sys
from pathlib import Path
from typing import NoReturn

from lab import syscalls

# A tmpfs on /run also keeps `ip netns` private, and hides no checkout, as one on /tmp might.
SCRATCH = Path("/run/lab")

_MARKER = SCRATCH / "pid-namespace"
_SIGNALS = {signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGCHLD}
_SI_KERNEL = 0x80


def _pid_namespace() -> str:
    return str(Path("/proc/self/ns/pid").readlink())


def is_isolated() -> bool:
    return _MARKER.exists() and _MARKER.read_text() == _pid_namespace()


def enter() -> None:
    """Forks, and returns only in the isolated process. Call it before starting any thread.

    Raises OSError, without forking, if the namespaces cannot be made.
    """
    syscalls.unshare(syscalls.CLONE_NEWNS)
    syscalls.mount("/", flags=syscalls.MS_REC | syscalls.MS_PRIVATE)
    syscalls.mount(str(SCRATCH.parent), "tmpfs")
    syscalls.unshare(syscalls.CLONE_NEWNET | syscalls.CLONE_NEWPID)

    sys.stdout.flush()
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, _SIGNALS)
    _become_init()
    if command := os.fork():
        _supervise(command)
    signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def _become_init() -> None:
    lifeline, held_by_caller = os.pipe()
    if init := os.fork():
        _supervise(init)

    os.close(held_by_caller)
    syscalls.signal_on_parent_death(signal.SIGKILL)
    caller_died_already = select.select([lifeline], [], [], 0)[0]
    if caller_died_already:
        os._exit(1)
    os.close(lifeline)

    syscalls.mount("/proc", "proc")
    SCRATCH.mkdir()
    SCRATCH.chmod(0o1777)
    _MARKER.write_text(_pid_namespace())
    os.environ["TMPDIR"] = str(SCRATCH)


def _supervise(child: int) -> NoReturn:
    """Passes signals on to `child`, reaps orphans, and exits as `child` does."""
    while True:
        received = signal.sigwaitinfo(_SIGNALS)
        if received.si_signo == signal.SIGCHLD:
            _reap(child)
        elif received.si_code != _SI_KERNEL:  # A terminal signals the whole group by itself.
            os.kill(child, received.si_signo)


def _reap(child: int) -> None:
    while True:
        pid, status = os.waitpid(-1, os.WNOHANG)
        if pid == 0:
            return
        if pid == child:
            code = os.waitstatus_to_exitcode(status)
            os._exit(code if code >= 0 else 128 - code)


def main(command: list[str]) -> int:
    if not command:
        print("usage: python3 -m lab.isolate COMMAND [ARGUMENT...]", file=sys.stderr)
        return 2
    try:
        enter()
    except OSError as error:
        print(f"lab.isolate: not isolating ({error.strerror}): it needs root.", file=sys.stderr)

    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    try:
        os.execvp(command[0], command)
    except OSError as error:
        print(f"lab.isolate: cannot run {command[0]}: {error.strerror}", file=sys.stderr)
        return 127


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
