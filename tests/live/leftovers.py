"""Finds what an isolated command has left behind, by comparing the host before and after."""

from contextlib import suppress
from pathlib import Path

from lab import isolate
from lab.process import is_alive, run


def snapshot():
    """The living processes, mounts, interfaces and scratch files that this process can see."""
    return {
        "processes": living_processes(),
        "mounts": Path("/proc/self/mounts").read_text(),
        "interfaces": run("ip", "-brief", "link"),
        "namespaces": run("ip", "netns", "list"),
        "files": sorted(isolate.SCRATCH.iterdir()),
    }


def living_processes():
    """This includes every nested pid namespace, and a namespace needs a process to live."""
    pids = (int(folder.name) for folder in Path("/proc").glob("[0-9]*"))
    return set(filter(is_alive, pids))


def command_name(pid):
    """Empty once the process has gone."""
    with suppress(FileNotFoundError, ProcessLookupError):
        return Path(f"/proc/{pid}/comm").read_text()
    return ""
