/* The one-way pipe from the process that attaches to the one that reads.
 *
 * It carries a word to begin, then identities, and its end asks the reader to stop.
 * Nothing flows back, and the sender never waits. */
#pragma once

#include "agent/bpf/events.h"
#include "base/buf.h"

struct tl_channel {
    int receiving;
    int sending;
    bool begun;
    struct tl_buf unsent;
    struct tl_identity_event arriving;
    size_t arrived_bytes;
};

/* Logs any failure. */
int tl_channel_open(struct tl_channel *channel);
void tl_channel_close(struct tl_channel *channel);

/* Identities are held back until tl_channel_begin(), and while the pipe is full.
 * tl_channel_flush() tries again. */
void tl_channel_send(struct tl_channel *channel, const struct tl_identity_event *identity);
void tl_channel_begin(struct tl_channel *channel);
void tl_channel_flush(struct tl_channel *channel);
void tl_channel_end(struct tl_channel *channel);

/* Waits for the word to begin. Returns false if the channel ended without it. */
bool tl_channel_await(struct tl_channel *channel);

/* Returns 1 with an identity, 0 if none has come, or -EPIPE once the channel has ended. */
int tl_channel_receive(struct tl_channel *channel, struct tl_identity_event *identity);
