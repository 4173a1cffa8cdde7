"""The events of an imagined connection, with every time chosen by the test.

Times are milliseconds on the server. The round trip is 100 ms unless the test says otherwise.
"""

import struct

from tests.replay import recording as r

FIN, SYN, RST, ACK = 0x01, 0x02, 0x04, 0x10
SUCCEEDED, AFTER_WRITE = 1, 4
HANDSHAKE_RECORD, DATA_RECORD = 22, 23
RECORD_OVERHEAD = 22
MSS = 1400


def request(path="/", method="GET", headers="", body=""):
    return f"{method} {path} HTTP/1.1\r\nHost: shop.example\r\n{headers}\r\n{body}".encode()


def response(status=200, body="ok"):
    return f"HTTP/1.1 {status} Fine\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode()


class Script:
    BUFFERED, NO_TLS = 8, 16

    def __init__(self, flow=1, rtt_ms=100, first_seq=1000):
        self.events = []
        self.flow, self.rtt_ms, self.socket_id = flow, rtt_ms, 7
        self.run_delay_ms = 0
        self.tls_flags = 0
        self.unreadable = False
        self.first_seq = first_seq
        self.arrived = self.taken = self.written = self.sent = self.acked = first_seq + 1
        self.read_offset = self.write_offset = 0
        self.mid_request = False

    def _add(self, ms, kind, body):
        self.events.append(r.Event(ms, kind, self.flow, body))
        return self.events[-1]

    def packet(self, ms, kind, seq, ack, size=0, flags=ACK, window=60000, **more):
        options = more.get("options", b"")
        fields = (seq % 2**32, ack % 2**32, size, window, flags, more.get("record", 0))
        fields += (more.get("backlog_full", False), len(options), options)
        return self._add(ms, kind, struct.pack("<IIIHBBBB6x40s", *fields))

    def socket(self, ms, kind, rest=b""):
        thread = 0 if kind in (r.ESTABLISHED, r.DESCRIBED, r.CLOSED) else 99
        fields = (round(self.run_delay_ms * 10**6), thread, self.socket_id, self.taken % 2**32)
        fields += (self.written % 2**32, round(self.rtt_ms * 1000), MSS)
        return self._add(ms, kind, struct.pack("<q6I", *fields) + rest)

    def tls(self, ms, kind, data=b"", flags=SUCCEEDED, copied=None, took_ms=0):
        kept = data[:copied]
        fields = (r.ns(ms - took_ms), self.read_offset, self.write_offset, len(data), len(kept))
        fields += (len(data) - len(kept), flags | self.tls_flags)
        return self.socket(ms, kind, struct.pack("<qQQ4I", *fields) + kept)

    def syn(self, ms, backlog_full=False):
        self.packet(ms, r.PACKET_IN, self.first_seq, 0, flags=SYN, backlog_full=backlog_full)

    def syn_ack(self, ms):
        self.packet(ms, r.PACKET_OUT, self.first_seq, self.arrived, flags=SYN | ACK)

    def describe(self, ms, again=False):
        fields = (bytes([192, 0, 2]), b"nginx", 1234, 443, 50000, 4, 0, again, self.unreadable)
        self.socket(ms, r.DESCRIBED, struct.pack("<8s16sIHHBBBB4x", *fields))

    def accept(self, ms):
        self.describe(ms)
        self.socket(ms, r.ACCEPTED)

    def arrive(self, ms, size):
        self.arrived += size
        return self.packet(ms, r.PACKET_IN, self.arrived - size, self.acked, size)

    def receive(self, ms):
        self.taken = self.arrived
        self.socket(ms, r.RECEIVED)

    def send(self, ms, size, record=DATA_RECORD):
        self.sent += size
        self.written = max(self.written, self.sent)
        self.packet(ms, r.PACKET_OUT, self.sent - size, self.arrived, size, record=record)

    def resend(self, ms, size):
        self.packet(ms, r.PACKET_OUT, self.sent - size, self.arrived, size, record=DATA_RECORD)

    def ack(self, ms, duplicate=0, short_by=0, **more):
        """`duplicate` reports that so many of the last bytes came twice."""
        self.acked = self.sent - short_by
        if duplicate:
            edges = (self.sent - duplicate) % 2**32, self.sent % 2**32
            more["options"] = struct.pack(">BBBBII", 1, 1, 5, 10, *edges)
        return self.packet(ms, r.PACKET_IN, self.arrived, self.acked, **more)

    def connect(self, ms=0, accept_wait_ms=0, stall_ms=0):
        """TCP and TLS 1.3, from the SYN's arrival. Returns when a prompt request arrives."""
        self.syn(ms)
        self.syn_ack(ms)
        ms += self.rtt_ms
        self.ack(ms)
        self.socket(ms, r.ESTABLISHED, struct.pack("<I4x", 41))
        self.arrive(ms, 300)
        ms += accept_wait_ms
        self.accept(ms)
        self.receive(ms)
        self.send(ms + 2, 1200, HANDSHAKE_RECORD)
        self.tls(ms + 2, r.HANDSHAKE, flags=0, took_ms=2)
        ms += 2 + self.rtt_ms + stall_ms
        self.acked = self.sent
        self.arrive(ms, 80)
        self.receive(ms)
        self.send(ms, 500)
        self.tls(ms, r.HANDSHAKE)
        return ms

    def read(self, ms, data, **more):
        """The server reads plaintext that has already arrived."""
        self.taken = self.arrived
        flags = SUCCEEDED | (0 if self.mid_request else AFTER_WRITE)
        event = self.tls(ms, r.TLS_READ, data, flags, **more)
        self.read_offset += len(data)
        self.mid_request = True
        return event

    def ask(self, ms, data, wait_ms=0, **more):
        self.arrive(ms, len(data) + RECORD_OVERHEAD)
        return self.read(ms + wait_ms, data, **more)

    def answer(self, ms, data, leaves=True, **more):
        if leaves:
            self.send(ms, len(data) + RECORD_OVERHEAD)
        else:
            self.written += len(data) + RECORD_OVERHEAD
        event = self.tls(ms, r.TLS_WRITE, data, **more)
        self.write_offset += len(data)
        self.mid_request = False
        return event

    def exchange(self, ms, path="/", status=200, wait_ms=0, work_ms=1):
        """A whole request from its arrival. Returns when the next one can arrive."""
        self.ask(ms, request(path), wait_ms)
        ms += wait_ms + work_ms
        self.answer(ms, response(status))
        self.ack(ms + self.rtt_ms)
        return ms + self.rtt_ms

    def warm_up(self):
        """Connects and makes a first request, so that at 1000 ms the connection is a used one."""
        self.exchange(self.connect(), "/first")
        return self

    def hang_up(self, ms):
        self.packet(ms, r.PACKET_IN, self.arrived, self.acked, flags=FIN | ACK)

    def close(self, ms):
        return self.socket(ms, r.CLOSED)
