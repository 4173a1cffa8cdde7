"""Ways to delay one request by a known amount.

Each injector makes one request, with a delay of about `delay_ms` or, given 0, with none. What was
really waited comes from the injector's own clock or the relay's log, never from the agent.
"""

import socket
from contextlib import closing
from dataclasses import dataclass, field

from lab.client import Connection
from lab.clock import now_ms, sleep_ms
from lab.hog import Hog
from lab.link import Direction
from lab.messages import Request, Response
from lab.network import DIRECT
from lab.nginx import Nginx
from lab.testbed import Testbed

ROUND_TRIP_MS = 20
HANDSHAKE_ROUND_TRIPS = {"1.2": 2, "1.3": 1}


@dataclass
class Trial:
    response: Response
    waited_ms: dict[str, float] = field(default_factory=dict)  # By the group that must show it.


@dataclass
class Rig:
    lab: Testbed
    nginx: Nginx
    tls: str
    requests_made: int = 0

    @property
    def link(self):
        return self.lab.link

    def new_connection(self):
        self.requests_made += 1
        return self.lab.connection(tls=self.tls)

    def used_connection(self, connection=None):
        """A kept-alive connection whose earlier response has been acknowledged."""
        self.requests_made += 1
        connection = connection or self.new_connection()
        self.acknowledge(connection, connection.open().fetch())
        return connection

    def acknowledge(self, connection, response):
        """Sends any ACK that the client's kernel is holding back, and lets it arrive."""
        set_quick_ack(connection, True)
        sleep_ms(response.ended_ms + self.link.round_trip_ms / 2 + 2 - now_ms())

    def arrival_ms(self, connection, since_ms):
        """When the first bytes sent since that moment reached the server."""
        data = self.link.first(Direction.UP, since_ms, connection.port, lambda s: s.has_data)
        return data.left_ms


def set_quick_ack(connection: Connection, quick: bool):
    connection.tcp.setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, quick)


def healthy_new_connection(rig, _delay_ms=0):
    return Trial(rig.new_connection().open().fetch())


def healthy_used_connection(rig, _delay_ms=0):
    return Trial(rig.used_connection().fetch())


def longer_link(rig, delay_ms):
    rig.link.shape(ROUND_TRIP_MS + delay_ms)
    connection = rig.new_connection()
    response = connection.open().fetch()
    rig.acknowledge(connection, response)

    syn, syn_ack = (rig.link.first(way, response.began_ms, connection.port) for way in Direction)
    round_trip_ms = syn.delay_ms + syn_ack.delay_ms
    tls_ms = HANDSHAKE_ROUND_TRIPS[rig.tls] * round_trip_ms
    return Trial(response, {"network": 2 * round_trip_ms, "tls": tls_ms})


def stalled_handshake(rig, delay_ms):
    connection = rig.new_connection().connect()
    connection.send_hello()
    stalled_ms = connection.finish_handshake(stall_ms=delay_ms)
    return Trial(connection.fetch(), {"tls": stalled_ms})


def late_accept(rig, delay_ms):
    if not delay_ms:
        return healthy_new_connection(rig)
    connection = rig.new_connection()
    rig.nginx.pause()
    began_ms = connection.send_syn()
    connection.await_connected()
    connection.send_hello()
    arrived_ms = rig.arrival_ms(connection, began_ms)
    resumed_ms = rig.nginx.resume(arrived_ms + delay_ms)
    connection.finish_handshake()
    return Trial(connection.fetch(), {"queue": resumed_ms - arrived_ms})


def overflowed_backlog(rig, delay_ms):
    """The wait is the client kernel's: it sends the refused SYN again after a second."""
    if not delay_ms:
        return healthy_new_connection(rig)
    rig.nginx.pause()
    others = [rig.lab.connection(DIRECT).connect() for _ in range(rig.nginx.settings.backlog + 1)]
    connection = rig.new_connection()
    began_ms = connection.send_syn()
    rig.nginx.resume(began_ms + delay_ms)
    connection.await_connected()
    response = connection.handshake().fetch()
    for other in others:
        other.close()

    sent = rig.link.segments(Direction.UP, began_ms, connection.port)
    refused, *_, answered = [segment for segment in sent if segment.is_syn]
    return Trial(response, {"queue": answered.left_ms - refused.left_ms})


def stopped_worker(rig, delay_ms):
    if not delay_ms:
        return healthy_used_connection(rig)
    connection, request = rig.used_connection(), Request()
    rig.nginx.pause()
    arrived_ms = rig.arrival_ms(connection, connection.send(request.encode()))
    resumed_ms = rig.nginx.resume(arrived_ms + delay_ms)
    return Trial(connection.receive(request), {"queue": resumed_ms - arrived_ms})


def cpu_hog(rig, delay_ms):
    if not delay_ms:
        return healthy_used_connection(rig)
    connection = rig.used_connection()
    with closing(Hog()) as hog:
        hog.start(rig.link.round_trip_ms / 2 + delay_ms)
        response = connection.fetch()
        released_ms = hog.wait()
    return Trial(response, {"queue": released_ms - rig.arrival_ms(connection, response.began_ms)})


def slow_upstream(rig, delay_ms):
    response = rig.used_connection().fetch(Request(f"/work?sleep_ms={delay_ms}"))
    return Trial(response, {"application": float(response.headers["worked-ms"])})


def dropped_response(rig, delay_ms):
    """The wait is the server kernel's retransmission timer."""
    if not delay_ms:
        return healthy_used_connection(rig)
    connection = rig.used_connection()
    rig.link.drop(Direction.DOWN)
    response = connection.fetch()

    sent = rig.link.segments(Direction.DOWN, response.began_ms, connection.port)
    lost, again, *_ = [segment for segment in sent if segment.has_data]
    assert lost.dropped and again.sequence == lost.sequence
    return Trial(response, {"network": again.entered_ms - lost.entered_ms})


def paused_reader(rig, delay_ms):
    """The link is short, because a window that fills and reopens costs a few round trips more."""
    rig.link.shape(round_trip_ms=2)
    connection = rig.new_connection()
    connection.tcp.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 32 * 1024)
    rig.used_connection(connection)
    request = Request(rig.nginx.add_file("photo", 256 * 1024))
    sent_ms = connection.send(request.encode())
    while now_ms() < sent_ms + delay_ms:
        # A socket that nobody reads delays its ACKs, which would put off the closing by 80 ms.
        set_quick_ack(connection, True)
        sleep_ms(1)
    response = connection.receive(request)

    acks = rig.link.segments(Direction.UP, sent_ms, connection.port)
    closed_ms = sum(
        following.entered_ms - ack.entered_ms
        for ack, following in zip(acks, acks[1:], strict=False)
        if ack.closes_window
    )
    return Trial(response, {"device": closed_ms})


def delayed_ack(rig, delay_ms):
    """The delay is the client kernel's, about 40 ms, and holds up nobody."""
    connection = rig.used_connection()
    set_quick_ack(connection, not delay_ms)
    request = Request()
    connection.send(request.encode())
    set_quick_ack(connection, not delay_ms)
    response = connection.receive(request)

    reply = rig.link.first(Direction.DOWN, response.began_ms, connection.port, lambda s: s.has_data)
    ack = rig.link.first(Direction.UP, reply.left_ms, connection.port)
    assert (ack.entered_ms - reply.left_ms > 20) == bool(delay_ms)
    return Trial(response)


def idle_between_requests(rig, delay_ms):
    connection = rig.used_connection()
    sleep_ms(delay_ms)
    return Trial(connection.fetch())


def idle_after_handshake(rig, delay_ms):
    """A connection that was opened in advance is as good as a used one."""
    if not delay_ms:
        return healthy_used_connection(rig)
    connection = rig.new_connection().open()
    sleep_ms(delay_ms)
    connection.restart_clock()
    return Trial(connection.fetch())


def idle_before_handshake(rig, delay_ms):
    """Connecting in advance saves the request TCP's round trip, and adds nothing."""
    connection = rig.new_connection()
    began_ms = connection.send_syn()
    connection.await_connected()
    connect_ms = now_ms() - began_ms
    if delay_ms:
        sleep_ms(delay_ms)
        connection.restart_clock()
    return Trial(connection.handshake().fetch(), {"network": 0 if delay_ms else connect_ms})
