"""The lab's clock, and waiting with a deadline."""

import time
from collections.abc import Callable
from typing import TypeVar

from lab.errors import LabError

T = TypeVar("T")

_POLL_MS = 5


def now_ms() -> float:
    return time.monotonic_ns() / 1e6


def sleep_ms(duration_ms: float) -> float:
    """Sleeps, and returns how long that really took."""
    began_ms = now_ms()
    if duration_ms > 0:
        time.sleep(duration_ms / 1000)
    return now_ms() - began_ms


def sleep_until(moment_ms: float) -> None:
    sleep_ms(moment_ms - now_ms())


def poll(check: Callable[[], T | None], timeout_s: float) -> T | None:
    """Returns the first true result of `check`, or None once the time is up."""
    deadline_ms = now_ms() + timeout_s * 1000
    while not (result := check()):
        if now_ms() > deadline_ms:
            return None
        sleep_ms(_POLL_MS)
    return result


def wait_for(what: str, check: Callable[[], T | None], timeout_s: float = 10) -> T:
    """Like `poll`, but running out of time is an error that names `what`."""
    result = poll(check, timeout_s)
    if result is None:
        raise LabError(f"waited {timeout_s:g} s for {what}")
    return result
