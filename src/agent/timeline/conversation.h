/* Pairs a connection's HTTP/1 requests with their responses.
 *
 * Pairing is by order alone, so one missed message would shift every later status. After a gap
 * the conversation gives up its open requests, and resumes only where a request follows a write
 * on a connection that has never pipelined. */
#pragma once

#include "agent/protocol/http1.h"
#include "agent/timeline/counts.h"
#include "agent/timeline/inbound.h"
#include "agent/timeline/outbound.h"

/* One request and its response. Times are 0 until they have been seen. */
struct tl_exchange {
    struct tl_exchange *next;
    struct tl_head head;
    int64_t first_arrival_ns;
    int64_t head_arrival_ns;
    int64_t last_arrival_ns;
    int64_t first_read_ns;
    int64_t last_read_ns;
    int64_t continue_ns; /* when the server invited the body */
    int64_t first_write_ns;
    int64_t last_write_ns;
    int64_t response_start; /* positions in the outbound TCP stream */
    int64_t response_end;
    int64_t request_bytes;
    int64_t response_bytes;
    struct tl_receipt receipt;
    uint16_t status;
    bool has_head;
    bool answered;       /* the whole response has been written */
    bool packets_unseen; /* some of the request's were */
};

/* What all conversations share. */
struct tl_ledger {
    struct tl_counts counts;
    size_t open_exchanges;
};

enum tl_sync {
    TL_SYNC_SEARCHING, /* for a request to resume at */
    TL_SYNC_RESUMED,   /* at one whose response has yet to end */
    TL_SYNC_CERTAIN,
    TL_SYNC_ENDED, /* no further request will be read */
};

struct tl_conversation {
    struct tl_ledger *ledger;
    struct tl_http1 requests;
    struct tl_http1 responses;
    uint64_t read_offset;
    uint64_t write_offset;
    struct tl_exchange *oldest;
    struct tl_exchange *newest;
    struct tl_exchange *reading;   /* whose request is being read */
    struct tl_exchange *answering; /* the oldest that is not answered */
    size_t open_exchanges;
    enum tl_sync sync;
    bool pipelines;
    bool had_request;
};

struct tl_read_timing {
    struct tl_arrival arrival;
    int64_t read_ns;
};

struct tl_write_timing {
    int64_t done_ns;
    int64_t start; /* positions in the outbound TCP stream */
    int64_t end;
};

void tl_conversation_init(struct tl_conversation *conversation, struct tl_ledger *ledger);

/* The connection was seen from its start, so its first byte begins a request. */
void tl_conversation_trust(struct tl_conversation *conversation);

/* `blanked` is NULL, or receives the plaintext as a recording may store it. */
void tl_conversation_on_read(struct tl_conversation *conversation, const struct tl_tls_event *read,
                             struct tl_read_timing timing, char *blanked);
void tl_conversation_on_write(struct tl_conversation *conversation,
                              const struct tl_tls_event *write, struct tl_write_timing timing,
                              char *blanked);

/* Ends a response that runs until the server closes. */
void tl_conversation_on_server_close(struct tl_conversation *conversation);

/* The offset before which one direction's plaintext is of no interest. */
uint64_t tl_conversation_skippable(const struct tl_conversation *conversation, bool reads);

void tl_conversation_remove_oldest(struct tl_conversation *conversation);
