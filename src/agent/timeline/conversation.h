/* A connection's plaintext: finds its gaps and its protocol, and makes exchanges of it. */
#pragma once

#include "agent/timeline/pairing.h"
#include "agent/timeline/streams.h"

/* It must not move. */
struct tl_conversation {
    struct tl_exchanges exchanges;
    struct tl_pairing http1;
    struct tl_streams *http2; /* takes over once it exists */
    uint64_t offsets[2];      /* of the next plaintext: written, then read */
    bool proxied;
};

void tl_conversation_init(struct tl_conversation *conversation, struct tl_ledger *ledger);

/* It must have no exchanges left. */
void tl_conversation_free(struct tl_conversation *conversation);

/* The connection was seen from its start, so its first byte begins a request. */
void tl_conversation_trust(struct tl_conversation *conversation);

/* `input` holds the event's plaintext. */
void tl_conversation_on_plaintext(struct tl_conversation *conversation,
                                  const struct tl_tls_event *event, struct tl_input *input,
                                  const struct tl_timing *timing);

void tl_conversation_on_server_close(struct tl_conversation *conversation);

/* How many of one direction's next bytes are of no interest. */
uint64_t tl_conversation_skippable(const struct tl_conversation *conversation, bool reads);
