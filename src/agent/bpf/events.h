/* SPDX-License-Identifier: BSD-2-Clause OR GPL-2.0-only */
/* What the probes tell user space.
 *
 * Recordings store these structures as they are: a change of layout or meaning
 * is a new recording version. None has hidden padding. */
#pragma once

#include <linux/types.h>

enum tl_event_type {
    TL_EVENT_TICK = 1,    /* tl_tick_event: made by the reader, to move time along */
    TL_EVENT_PACKET_IN,   /* tl_packet_event */
    TL_EVENT_PACKET_OUT,  /* tl_packet_event */
    TL_EVENT_ESTABLISHED, /* tl_established_event: the socket joined the accept queue */
    TL_EVENT_DESCRIBED,   /* tl_described_event: comes before a socket's other uses */
    TL_EVENT_ACCEPTED,    /* tl_socket_event */
    TL_EVENT_RECEIVED,    /* tl_socket_event: a system call took bytes, and no read says so */
    TL_EVENT_HANDSHAKE,   /* tl_tls_event */
    TL_EVENT_TLS_READ,    /* tl_tls_event */
    TL_EVENT_TLS_WRITE,   /* tl_tls_event */
    TL_EVENT_CLOSED,      /* tl_socket_event: the kernel has finished with the socket */
    TL_EVENT_SHED,        /* tl_socket_event: the probes leave it alone, to relieve the ring */
    TL_EVENT_IDENTITY,    /* tl_identity_event: made by discovery */
    TL_EVENT_TYPE_END,
};

/* The start of every event. */
struct tl_event {
    __s64 time_ns; /* CLOCK_MONOTONIC */
    __u64 flow;    /* a keyed hash of the network namespace, addresses and ports */
    __u32 lost;    /* events that the ring has had no room for so far */
    __u32 type;
};

struct tl_tick_event {
    struct tl_event event;
    __s64 epoch_offset_ns; /* added to time_ns, gives the time since the Unix epoch */
};

/* Names the container of the processes that carry this number. Strings end in NUL, and are
 * empty where they are not known. */
struct tl_identity_event {
    struct tl_event event;
    __u32 identity; /* never 0, and never used again for another */
    char service[64];
    char k8s_namespace[64];
    char pod[256];
    char pod_uid[40];
    char container[64];
    char container_id[68];
};

enum tl_tcp_flag {
    TL_TCP_FIN = 0x01,
    TL_TCP_SYN = 0x02,
    TL_TCP_RST = 0x04,
    TL_TCP_ACK = 0x10,
};

enum tl_record_type {
    TL_RECORD_CHANGE_CIPHER_SPEC = 20,
    TL_RECORD_HANDSHAKE = 22,
};

struct tl_packet_event {
    struct tl_event event;
    __u32 seq;
    __u32 ack;
    __u32 payload_len;
    __u16 window;      /* not yet scaled */
    __u8 flags;        /* enum tl_tcp_flag */
    __u8 record_type;  /* outbound: the payload's first byte, which may begin a TLS record */
    __u8 backlog_full; /* inbound SYN: its listener has no room */
    __u8 options_len;  /* inbound */
    __u8 reserved[6];
    __u8 options[40];
};

struct tl_socket_event {
    struct tl_event event;
    __s64 run_delay_ns; /* all the time that the thread has ever waited for a CPU */
    __u32 thread;       /* 0 where the event is not a thread's doing */
    __u32 socket;       /* tells apart sockets that follow each other on one flow */
    __u32 read_seq;     /* the first sequence number not yet read */
    __u32 write_seq;    /* the first not yet written */
    __u32 min_rtt_us;   /* all ones before the first sample */
    __u32 mss;
};

struct tl_established_event {
    struct tl_socket_event socket;
    __u32 backlog; /* connections already waiting for accept */
    __u32 reserved;
};

struct tl_described_event {
    struct tl_socket_event socket;
    __u8 client_network[8]; /* the first 3 bytes of an IPv4 address, or 6 of an IPv6 one */
    char process_name[16];
    __u32 pid; /* in the agent's pid namespace */
    __u16 server_port;
    __u16 client_port;
    __u8 ip_version;
    __u8 window_scale; /* the client's */
    __u8 again;        /* it was described before, and has been quiet since */
    __u8 unreadable;   /* its process's TLS cannot be read */
    __u32 identity;    /* of its process, or 0 */
};

enum tl_tls_flag {
    TL_TLS_SUCCEEDED = 1 << 0,   /* a write that has not is waiting for room, or has failed */
    TL_TLS_FILLED = 1 << 1,      /* the read filled its buffer, so its record may hold more */
    TL_TLS_AFTER_WRITE = 1 << 2, /* the first read since a write, or the first seen at all */
    TL_TLS_BUFFERED = 1 << 3,    /* the library works on memory, and the server on the socket */
    TL_TLS_NONE = 1 << 4,        /* a system call: these are the very bytes of the TCP stream */
    TL_TLS_REWRITTEN = 1 << 5,   /* `data` is what a recording keeps in place of the plaintext */
};

/* The most plaintext in one event: a whole TLS record. */
#define TL_MAX_CAPTURE 16384

/* A call that moves plaintext, as it returns. A long one is told in several pieces, and each
 * piece's sequence numbers are those at its own end. */
struct tl_tls_event {
    struct tl_socket_event socket;
    __s64 entered_ns;  /* 0 for a read */
    __u64 read_offset; /* plaintext that came before, in each direction: a gap always shows */
    __u64 write_offset;
    __u32 len;      /* the true length of this plaintext */
    __u32 captured; /* the length of `data` */
    __u32 uncopied; /* how much plaintext follows that */
    __u32 flags;    /* enum tl_tls_flag */
    char data[];
};
