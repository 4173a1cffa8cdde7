/* What the timeline hands on: one request, accounted for. Valid only during the call. */
#pragma once

#include "agent/bpf/controls.h"
#include "agent/bpf/events.h"
#include "agent/protocol/head.h"
#include "trace/budget.h"

/* Why a request was cut short. */
enum tl_ending {
    TL_ENDING_NONE,
    TL_ENDING_CLIENT_CLOSED,
    TL_ENDING_SERVER_CLOSED,
    TL_ENDING_TIMEOUT,
    TL_ENDING_CLIENT_RESET,
    TL_ENDING_SERVER_RESET,
    TL_ENDING_REFUSED,
    TL_ENDING_AGENT_STOPPED,
};

struct tl_peers {
    char client_network[sizeof "ffff:ffff:ffff::/48"];
    char process_name[16]; /* not always NUL-terminated */
    uint32_t pid;
    uint32_t identity;
    uint16_t server_port;
    uint16_t client_port; /* 0, with no network, if the client is to be left out */
    uint8_t ip_version;
    bool is_plaintext;
    bool is_unreadable;
};

struct tl_served {
    const struct tl_head *head; /* NULL for a whole connection whose TLS could not be read */
    const struct tl_peers *peers;
    uint32_t stream;     /* 0 unless it is HTTP/2 */
    uint16_t status;     /* 0 if none was seen */
    int16_t grpc_status; /* or -1 */
    bool proxied;
    enum tl_ending aborted;
    int64_t start_ns; /* the first byte's arrival, since the Unix epoch */

    /* These times, and the budget's, count from start_ns. */
    int64_t duration_ns;  /* until the last write */
    int64_t last_ack_ns;  /* 0 if there was none */
    int64_t tls_start_ns; /* both 0 unless the budget includes a handshake */
    int64_t tls_end_ns;
    int64_t blocked_ns;        /* the sum of its waits on HTTP/2's flow control */
    int64_t longest_unread_ns; /* of a whole connection */
    struct tl_budget budget;
};

/* By OpenTelemetry's conventions for a server: 5xx, and the gRPC codes that blame it. */
static inline bool tl_served_failed(const struct tl_served *request)
{
    const unsigned server_faults = 1 << 2 | 1 << 4 | 1 << 12 | 1 << 13 | 1 << 14 | 1 << 15;
    bool grpc_failed = request->grpc_status >= 0 && request->grpc_status < 16 &&
                       server_faults >> request->grpc_status & 1;

    return request->aborted || request->status >= 500 || grpc_failed;
}

struct tl_timeline_sink {
    void (*on_request)(void *context, const struct tl_served *request);

    /* Optional. Plaintext that ends at or before `offset` need not be copied. */
    void (*on_skippable)(void *context, const struct tl_skip_key *key, uint64_t offset);

    void *context;
};
