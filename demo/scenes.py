"""The demo's three requests, and what is done to each."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from demo.figures import Figures
from demo.okhttp import Call, OkHttp
from lab.clock import now_ms
from lab.link import Direction
from lab.network import DIRECT, SHAPED
from lab.nginx import Nginx
from lab.process import Command
from lab.testbed import Testbed

_WARM_UP_REQUESTS = 60
_ORDERS = f"https://{SHAPED}/v1/orders?sleep_ms=10&bytes=6000"


@dataclass(frozen=True)
class Stage:
    lab: Testbed
    nginx: Nginx
    client: OkHttp
    orders_segments: int


@dataclass(frozen=True)
class Scene:
    title: str
    setup: str
    play: Callable[[Stage], Call]


def _healthy(stage: Stage) -> Call:
    stage.lab.link.shape(round_trip_ms=30)
    return stage.client.get(f"https://{SHAPED}/v1/products?sleep_ms=10&bytes=2000")


def _lossy(stage: Stage) -> Call:
    stage.lab.link.shape(round_trip_ms=40)
    stage.lab.link.drop(Direction.DOWN, nth=stage.orders_segments)
    return stage.client.get(_ORDERS)


def _slow(stage: Stage) -> Call:
    link = stage.lab.link
    link.shape(round_trip_ms=130)
    stage.nginx.pause()
    for _ in range(41):
        stage.lab.connection(DIRECT).connect()

    began_ms = now_ms()
    stage.client.begin(f"https://{SHAPED}/v1/cart?sleep_ms=40&bytes=900", stall_ms=70)
    syn = link.first(Direction.UP, began_ms, where=lambda segment: segment.is_syn)
    final_ack = link.first(Direction.UP, syn.left_ms, syn.client_port)
    stage.nginx.resume(at_ms=final_ack.left_ms + 300)
    return stage.client.finish()


SCENES = (
    Scene("A healthy request", "A 30 ms round trip, and 10 ms of work in the backend.", _healthy),
    Scene(
        "A lossy link",
        "A 40 ms round trip that drops the response's last segment, and 10 ms of work.",
        _lossy,
    ),
    Scene(
        "The 800 ms request",
        "A 130 ms round trip; 300 ms in the accept backlog, behind 41 connections; a TLS "
        "handshake that the client stalls for 70 ms, making 200; and 40 ms of work.",
        _slow,
    ),
)


def _warm_up(lab: Testbed, client: OkHttp) -> int:
    """Gets the JVM's code compiled. Returns how many data segments answer the orders request."""
    for _ in range(_WARM_UP_REQUESTS):
        client.get(f"https://{DIRECT}/hello")
    began_ms = now_ms()
    client.get(_ORDERS)
    sent = lab.link.segments(Direction.DOWN, began_ms)
    return len({segment.sequence for segment in sent if segment.has_data})


def perform(spans: Path, recording: Path | None) -> list[Figures]:
    """Plays every scene under the agent, which writes `spans` and, if named, `recording`."""
    with Testbed() as lab, closing(OkHttp(lab)) as client:
        nginx = lab.nginx().start()
        stage = Stage(lab, nginx, client, orders_segments=_warm_up(lab, client))

        record: Command = ["--record", recording] if recording else []
        agent = lab.agent("--pid", nginx.pid, *record)
        calls = []
        with lab.punctual(nginx):
            for scene in SCENES:
                calls.append(scene.play(stage))
                agent.wait_for_spans(len(calls))  # The link must not change under its last ACK.
        spans.write_bytes(agent.stop().output.read_bytes())

        log = {entry.trace_id: entry for entry in nginx.access_log()}
        entries = [log[call.trace_id] for call in calls]
        return [
            Figures(scene.title, scene.setup, call, entry.request_ms, entry.upstream_ms or 0)
            for scene, call, entry in zip(SCENES, calls, entries, strict=True)
        ]
