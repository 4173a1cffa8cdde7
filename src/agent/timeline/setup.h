/* A connection's TCP and TLS handshakes, which its first request pays for.
 * Every time is on the server's clock, and 0 until it has been seen. */
#pragma once

#include "agent/bpf/events.h"
#include "agent/timeline/path.h"

struct tl_setup {
    int64_t syn_ns;      /* the first */
    int64_t refused_ns;  /* the first SYN that met a full backlog */
    int64_t answered_ns; /* the SYN that got a reply */
    int64_t syn_ack_ns;  /* the first reply */
    int64_t ack_ns;      /* the first ACK that completes the handshake */
    int64_t hello_ns;    /* the first data */
    int64_t established_ns;
    int64_t accepted_ns;
    int64_t received_ns;      /* the first read from the socket */
    int64_t server_flight_ns; /* the end of the last flight that the client had to wait for */
    int64_t client_flight_ns; /* the end of the client's last */
    int64_t tls_start_ns;
    int64_t tls_end_ns;
    int64_t greeting_ns; /* the server's first plaintext */
    uint32_t syn_seq;
    uint32_t backlog;
    uint16_t refused_syns;
    uint16_t server_flights;
    bool backlog_was_full; /* at the latest SYN */
    bool is_plaintext;
    bool client_spoke_last;
    bool in_server_flight;
};

void tl_setup_on_packet_in(struct tl_setup *setup, const struct tl_packet_event *packet);
void tl_setup_on_packet_out(struct tl_setup *setup, struct tl_path *path,
                            const struct tl_packet_event *packet, bool has_new_bytes);

/* Since when the connection has had to wait for accept, or 0 if that was not seen. */
int64_t tl_setup_queued_ns(const struct tl_setup *setup);

bool tl_setup_is_complete(const struct tl_setup *setup);

/* Claims a complete set-up for a request whose first byte arrived at `arrival_ns`, and returns
 * when the client began. Returns 0, and claims nothing, if it was opened in advance. */
int64_t tl_setup_claim(const struct tl_setup *setup, const struct tl_path *path, int64_t arrival_ns,
                       struct tl_claims *claims, struct tl_facts *facts);
