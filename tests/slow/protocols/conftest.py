"""Only one lab can exist at a time, so these tests close theirs before another folder's begin."""

import pytest

from lab import host
from lab.testbed import Testbed
from tests.live.conftest import unavailable  # noqa: F401


@pytest.fixture
def lab(unavailable):  # noqa: F811
    if reason := host.obstacle():
        unavailable(f"live tests cannot run: {reason}")
    with Testbed() as testbed:
        yield testbed
