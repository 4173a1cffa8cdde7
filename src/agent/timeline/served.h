/* What the timeline hands on: one request, accounted for. Valid only during the call. */
#pragma once

#include "agent/bpf/controls.h"
#include "agent/bpf/events.h"
#include "agent/protocol/head.h"
#include "trace/budget.h"

/* Why a connection ended while a request was open. */
enum tl_ending {
    TL_ENDING_NONE,
    TL_ENDING_CLIENT_CLOSED,
    TL_ENDING_SERVER_CLOSED,
    TL_ENDING_TIMEOUT,
    TL_ENDING_AGENT_STOPPED,
};

struct tl_peers {
    char client_network[sizeof "ffff:ffff:ffff::/48"];
    char process_name[16]; /* not always NUL-terminated */
    uint32_t pid;
    uint16_t server_port;
    uint16_t client_port;
    uint8_t ip_version;
    bool is_plaintext;
};

struct tl_served {
    const struct tl_head *head;
    const struct tl_peers *peers;
    uint16_t status; /* 0 if none was written */
    enum tl_ending aborted;
    int64_t start_ns; /* the first byte's arrival, since the Unix epoch */

    /* These times, and the budget's, count from start_ns. */
    int64_t duration_ns;  /* until the last write */
    int64_t last_ack_ns;  /* 0 if there was none */
    int64_t tls_start_ns; /* both 0 unless the budget includes a handshake */
    int64_t tls_end_ns;
    struct tl_budget budget;
};

struct tl_timeline_sink {
    void (*on_request)(void *context, const struct tl_served *request);

    /* Optional. Plaintext that ends at or before `offset` need not be copied. */
    void (*on_skippable)(void *context, const struct tl_skip_key *key, uint64_t offset);

    void *context;
};
