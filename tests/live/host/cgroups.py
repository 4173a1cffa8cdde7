"""Cgroups that a test makes below its own."""

import os
from contextlib import contextmanager
from pathlib import Path

import pytest

from lab.clock import wait_for

VERSIONS = ("v1", "v2")


def own_cgroup(version):
    """This process's folder in the v2 hierarchy, or in v1's `pids`. None if that is not mounted."""
    controller, roots = {"v1": ("pids", ["pids"]), "v2": ("", ["unified", "."])}[version]
    for line in Path("/proc/self/cgroup").read_text().splitlines():
        _, controllers, path = line.split(":", 2)
        if controllers == controller:
            folders = (Path("/sys/fs/cgroup", root, path.lstrip("/")) for root in roots)
            return next((folder for folder in folders if (folder / "cgroup.procs").exists()), None)
    return None


@contextmanager
def scratch_cgroup(version):
    """A new, empty cgroup. It is removed with all below it, once their processes have ended."""
    parent = own_cgroup(version)
    if parent is None or not os.access(parent, os.W_OK):
        pytest.skip(f"this host has no writable cgroup {version} hierarchy")
    top = parent / f"throughline-test-{os.urandom(4).hex()}"
    top.mkdir()
    try:
        yield top
    finally:
        for members in sorted(top.rglob("cgroup.procs"), key=lambda path: -len(path.parts)):
            wait_for("the cgroup to empty", lambda members=members: not members.read_text())
            members.parent.rmdir()
