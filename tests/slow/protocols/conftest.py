"""These slow tests run in the live tests' lab."""

from tests.live.conftest import lab, testbed, unavailable

__all__ = ["lab", "testbed", "unavailable"]
