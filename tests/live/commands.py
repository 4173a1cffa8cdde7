"""Runs commands to their end, with less than they need."""

import shutil
import subprocess

from lab import paths
from lab.process import words

NOBODY = ("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups")


def hiding(folder):
    """A wrapper under which a command, and nothing else, sees that folder as empty."""
    return ("unshare", "--mount", "sh", "-c", f'mount -t tmpfs none {folder} && exec "$@"', "sh")


def run_agent(lab, *arguments, unprivileged=False, wrapper=()):
    """Runs a copy, since the checkout may lie where only root can go."""
    agent = shutil.copy(paths.AGENT, lab.folder("bin"))
    command = [*wrapper, *(NOBODY if unprivileged else ()), agent, *arguments]
    return subprocess.run(
        words(lab.network.server.command(*command)), capture_output=True, text=True, timeout=30
    )
