from tests.live.conftest import lab, testbed, unavailable
from tests.live.servers.conftest import built_servers

__all__ = ["built_servers", "lab", "testbed", "unavailable"]
