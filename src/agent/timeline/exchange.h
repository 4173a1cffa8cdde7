/* A connection's requests, from their first byte until they are accounted for. */
#pragma once

#include "agent/protocol/policy.h"
#include "agent/timeline/counts.h"
#include "agent/timeline/inbound.h"
#include "agent/timeline/outbound.h"
#include "agent/timeline/served.h"

/* One request and its response. Times are 0 until they have been seen. */
struct tl_exchange {
    struct tl_exchange *next;
    struct tl_exchange *previous;
    struct tl_head head;
    int64_t first_arrival_ns;
    int64_t head_arrival_ns;
    int64_t last_arrival_ns;
    int64_t first_read_ns;
    int64_t last_read_ns;
    int64_t continue_ns; /* when the server invited the body */
    int64_t turn_ns;     /* the connection's last write before this response's first */
    int64_t last_write_ns;
    int64_t response_start; /* positions in the outbound TCP stream */
    int64_t response_end;
    int64_t request_bytes;
    int64_t response_bytes;
    struct tl_receipt receipt;
    struct tl_mishaps mishaps_before; /* the path's, which are not this request's */
    uint16_t status;
    int16_t grpc_status; /* or -1 */
    bool has_head;
    bool has_request;    /* all of it has been read, or the response has begun without the rest */
    bool answered;       /* the whole response has been written */
    bool packets_unseen; /* some of the request's were */

    /* Only on HTTP/2. */
    uint32_t stream;
    enum tl_ending reset;
    int64_t reset_ns;
    struct tl_stream_window {
        int64_t credit; /* beyond the initial window */
        int64_t used_up_ns;
    } windows[2];          /* for the response, then for the request */
    int64_t blocked_ns;    /* of the response */
    struct tl_waits waits; /* its own, and older ones that the connection has handed over */
    struct tl_waits losses;
};

/* What all connections' exchanges share. */
struct tl_ledger {
    const struct tl_policy *policy;
    struct tl_counts counts;
    size_t exchanges;
    size_t head_bytes;
};

struct tl_exchange_list {
    struct tl_exchange *first;
    struct tl_exchange *last;
};

struct tl_exchanges {
    struct tl_ledger *ledger;
    struct tl_exchange_list open; /* in the order in which they began */
    struct tl_exchange_list over; /* answered or reset, in that order */
    size_t count;
    struct tl_mishaps mishaps_charged;
    int64_t first_arrival_ns; /* of the connection's first request */
    int64_t first_answer_ns;  /* when its first response was over */
    bool had_request;
};

/* When an event's plaintext moved. */
struct tl_timing {
    int64_t now_ns;
    struct tl_arrival arrival; /* of a read */
    int64_t previous_write_ns; /* these are of a write */
    int64_t start;             /* positions in the outbound TCP stream */
    int64_t end;
};

/* Returns NULL, and counts it, if too many are open. */
struct tl_exchange *tl_exchanges_begin(struct tl_exchanges *exchanges,
                                       const struct tl_timing *read);

/* Applies the policy to a head that is now complete. */
void tl_exchanges_end_head(struct tl_exchanges *exchanges, struct tl_exchange *exchange);

/* Moves an open exchange to those that are over. */
void tl_exchanges_conclude(struct tl_exchanges *exchanges, struct tl_exchange *exchange);

/* Gives up an open exchange, and counts it if it had a head. */
void tl_exchanges_drop(struct tl_exchanges *exchanges, struct tl_exchange *exchange);

void tl_exchanges_remove(struct tl_exchanges *exchanges, struct tl_exchange_list *list,
                         struct tl_exchange *exchange);

/* Some of the request has been read, or some of the response written. */
void tl_exchange_note_read(struct tl_exchange *exchange, const struct tl_timing *read);
void tl_exchange_note_write(struct tl_exchange *exchange, const struct tl_timing *write);

/* A response's head has been written. Returns false if it is only an interim one. */
bool tl_exchange_note_status(struct tl_exchange *exchange, uint16_t status,
                             const struct tl_timing *write);

/* Until its turn to be written, a response is not the one that is being held up. */
static inline int64_t tl_exchange_turn_ns(const struct tl_exchange *exchange)
{
    return exchange->last_write_ns ? tl_max(exchange->first_read_ns, exchange->turn_ns) : INT64_MAX;
}
