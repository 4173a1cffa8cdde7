"""A client's and a server's namespace, joined twice: by the shaped link and by a plain veth.

    client                                   server
    192.0.2.1     shaped ── relay ── shaped  192.0.2.2       2001:db8:1::/64
    198.51.100.1  direct ─────────── direct  198.51.100.2    2001:db8:2::/64

The address that a client connects to chooses the path.
"""

from pathlib import Path

from lab.link import Link
from lab.namespace import Namespace
from lab.process import run

SHAPED = "192.0.2.2"
SHAPED_V6 = "2001:db8:1::2"
DIRECT = "198.51.100.2"
DIRECT_V6 = "2001:db8:2::2"
SERVER_ADDRESSES = (SHAPED, SHAPED_V6, DIRECT, DIRECT_V6)

_PREFIXES = {"shaped": ("192.0.2.", "2001:db8:1::"), "direct": ("198.51.100.", "2001:db8:2::")}


class Network:
    def __init__(self, folder: Path) -> None:
        self.client = Namespace("client")
        self.server = Namespace("server")
        self.link = Link("shaped-client", "shaped-server", folder / "link.log")
        run("ip", "link", "add", "direct-client", "type", "veth", "peer", "name", "direct-server")
        _plug_in(self.client, host=1)
        _plug_in(self.server, host=2)

    def close(self) -> None:
        self.link.close()
        self.client.close()
        self.server.close()


def _plug_in(namespace: Namespace, host: int) -> None:
    # No connection may inherit a window or an RTT from an earlier one, or lose its own by idling.
    namespace.configure("ipv4/tcp_no_metrics_save", "1")
    namespace.configure("ipv4/tcp_slow_start_after_idle", "0")

    for path, (v4, v6) in _PREFIXES.items():
        run("ip", "link", "set", f"{path}-{namespace.name}", "netns", namespace.name, "name", path)
        namespace.ip(f"link set {path} txqueuelen 10000 up")
        namespace.ip(f"address add {v4}{host}/24 dev {path} noprefixroute")
        namespace.ip(f"address add {v6}{host}/64 dev {path} noprefixroute nodad")
        # Hosts differ in their default congestion control, and some pace their segments.
        namespace.ip(f"route add {v4}0/24 dev {path} congctl cubic")
        namespace.ip(f"route add {v6}/64 dev {path} congctl cubic")
