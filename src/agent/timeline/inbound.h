/* The client's byte stream: when its bytes arrived, and when the server took them. */
#pragma once

#include "agent/bpf/events.h"
#include "agent/timeline/marks.h"
#include "agent/timeline/path.h"

struct tl_inbound {
    struct tl_marks arrivals; /* first_ns: first seen. last_ns: readable. */
    int64_t readable;         /* the end of what has arrived in order */
    int64_t highest;          /* the end of what has arrived at all */
    int64_t received;         /* the end of what the server has taken off the socket */
    int64_t hole_ns;          /* since when `highest` has been past `readable` */
    int64_t hole_filled_ns;
    struct {
        int64_t received; /* as of the last plaintext, or the handshake's end */
        int64_t start;    /* estimates of the ciphertext behind the last plaintext */
        int64_t end;
    } tls;
    bool started;
};

/* When the ciphertext behind some plaintext reached the host. 0 if it was not seen. */
struct tl_arrival {
    int64_t first_ns;
    int64_t last_ns;
};

void tl_inbound_free(struct tl_inbound *inbound);

void tl_inbound_on_packet(struct tl_inbound *inbound, struct tl_path *path,
                          const struct tl_packet_event *packet);

/* The server has shown, by an ACK, that everything before `seq` is here. */
void tl_inbound_on_ack(struct tl_inbound *inbound, uint32_t seq);

/* Whether the server has taken more than was last reported. */
static inline bool tl_inbound_is_news(const struct tl_inbound *inbound, uint32_t read_seq)
{
    return !inbound->started || read_seq != (uint32_t)inbound->received;
}

/* Returns since when the bytes that the server took had been readable, or 0. */
int64_t tl_inbound_on_receive(struct tl_inbound *inbound, uint32_t read_seq);

/* Returns when the last of the handshake arrived. `unread` is how much of what the TLS
 * library has taken is known to lie beyond the handshake. */
int64_t tl_inbound_on_handshake_end(struct tl_inbound *inbound, uint32_t read_seq, int64_t unread);

struct tl_arrival tl_inbound_on_plaintext(struct tl_inbound *inbound,
                                          const struct tl_tls_event *read);

/* What a TLS record adds to its plaintext under the usual ciphers: 21 to 29 bytes. */
#define TL_RECORD_OVERHEAD 29

/* Of a read without TLS, the first bytes that arrived well before the rest, or 0. */
uint32_t tl_inbound_early_bytes(const struct tl_inbound *inbound, const struct tl_tls_event *read);
