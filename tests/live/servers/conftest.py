import pytest

from lab.servers.server import BUILT

pytest.register_assert_rewrite("tests.live.servers.checks")


@pytest.fixture(autouse=True)
def built_servers(unavailable):
    if not BUILT.exists():
        unavailable("the servers are missing: run scripts/build-servers, on Debian for x86-64")
