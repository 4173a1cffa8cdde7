/* Joins one connection's events: packets, socket calls and plaintext. */
#pragma once

#include "agent/timeline/conversation.h"
#include "agent/timeline/served.h"
#include "agent/timeline/setup.h"
#include "agent/timeline/threads.h"

/* What all connections share. */
struct tl_surroundings {
    struct tl_ledger ledger;
    struct tl_threads threads;
    struct tl_timeline_sink sink;
    int64_t epoch_offset_ns;
};

struct tl_connection {
    struct tl_surroundings *around;
    uint64_t flow;
    uint32_t socket; /* 0 until the kernel has made one */
    uint32_t lost;   /* the ring's count of lost events, as of the last event here */
    int64_t seen_ns;
    int64_t doubt_ns; /* events from before this time may have been lost */

    struct tl_peers peers;
    struct tl_path path;
    struct tl_setup setup;
    struct tl_inbound inbound;
    struct tl_outbound outbound;
    struct tl_conversation conversation;

    struct tl_waits unread; /* socket_queue and run_queue */
    int64_t taken_ns;       /* when the server last read, from the socket or from its library */
    int64_t longest_unread_ns;
    int64_t used_ns;      /* when it last did anything here */
    int64_t wrote_ns;     /* when it last wrote plaintext */
    int64_t hangup_ns;    /* the first FIN or RST */
    uint64_t skipping[2]; /* the offsets last given to on_skippable: writes, then reads */
    enum tl_ending hangup;
    uint8_t window_scale;
    bool described;
    bool past_setup;    /* plaintext has been read */
    bool setup_charged; /* to the first request */
    bool server_window_shut;
};

struct tl_connection *tl_connection_new(struct tl_surroundings *around,
                                        const struct tl_event *first);

/* Takes any event of the connection's. `input` holds its plaintext, if it has any. */
void tl_connection_on_event(struct tl_connection *connection, const struct tl_event *event,
                            struct tl_input *input);

/* `lost` is the ring's count. It cannot say whose events it dropped, so every connection
 * must assume its own. */
void tl_connection_note_losses(struct tl_connection *connection, uint32_t lost, int64_t now_ns);

/* Hands on the requests of which nothing more can be learnt. */
void tl_connection_deliver(struct tl_connection *connection, int64_t now_ns);

/* If it is idle, gives back the memory that no later request can need. */
void tl_connection_rest(struct tl_connection *connection, int64_t now_ns);

/* Hands on or counts every open request, and frees the connection.
 * TL_ENDING_NONE means that the socket closed. */
void tl_connection_end(struct tl_connection *connection, enum tl_ending ending, int64_t now_ns);
