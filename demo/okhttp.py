"""Drives the OkHttp client in demo/client, from the client's namespace."""

import json
from dataclasses import dataclass
from typing import Any

from lab import paths
from lab.errors import LabError
from lab.process import Dialogue
from lab.testbed import Testbed

_JARS = paths.ROOT / "build/java/demo-client"
_MAIN_CLASS = "dev.throughline.demo.DemoClient"

_JAVA = (
    *("nice", "-n", "-20", "java"),
    "-XX:TieredStopAtLevel=1",  # The optimising compiler would still be at work after the warm-up.
    "-XX:+UseSerialGC",
    "-XX:-UsePerfData",  # That is a file in /tmp, which a killed JVM leaves there.
)


@dataclass(frozen=True)
class Call:
    """What the client measured of one request."""

    trace_id: str
    status: int
    bytes: int
    total_ms: float
    connect_ms: float
    tls_ms: float
    stall_ms: float
    first_byte_ms: float


@dataclass(frozen=True)
class Stream:
    """What the client received for one of several requests on a connection."""

    trace_id: str
    status: int
    bytes: int


class OkHttp:
    """Each command opens a new connection, with a full handshake."""

    def __init__(self, lab: Testbed) -> None:
        if not _JARS.is_dir():
            raise LabError(f"{_JARS} is missing: run scripts/demo, which builds it")
        java = (*_JAVA, "-cp", _JARS / "*", _MAIN_CLASS, lab.certificate.path)
        self._client = Dialogue("the OkHttp client", lab.network.client.command(*java))
        self._client.hear()

    def begin(self, url: str, stall_ms: int = 0) -> None:
        self._client.say(f"GET {url} {stall_ms}")

    def finish(self) -> Call:
        return Call(**self._answer())

    def get(self, url: str) -> Call:
        self.begin(url)
        return self.finish()

    def multiplex(self, urls: list[str]) -> list[Stream]:
        """Over HTTP/2: the first alone, and then the others at once."""
        self._client.say(f"MULTIPLEX {' '.join(urls)}")
        return [Stream(**stream) for stream in self._answer()]

    def close(self) -> None:
        self._client.kill()

    def _answer(self) -> Any:
        answer = json.loads(self._client.hear())
        if "error" in answer:
            raise LabError(f"the OkHttp client failed: {answer['error']}")
        return answer
