/* The server's byte stream: when its bytes left, what held them up, and when they arrived. */
#pragma once

#include "agent/timeline/marks.h"
#include "agent/timeline/resends.h"

struct tl_ack {
    int64_t position;
    int64_t time_ns;
};

struct tl_outbound {
    struct tl_marks departures; /* of first transmissions */
    struct tl_resends resends;
    struct tl_waits waits;  /* client_read, response_transit and run_queue */
    struct tl_ack acks[4];  /* those that advanced, the latest first */
    int64_t written;        /* the end of what the server has handed to TCP */
    int64_t sent;           /* the end of what has left */
    int64_t call_ns;        /* when the last write into memory was entered */
    int64_t blocked_ns;     /* since when the send buffer has been full, or 0 */
    int64_t window_shut_ns; /* since when the client's window has been closed, or 0 */
    bool started;
};

/* The evidence that a response arrived, kept until its retransmissions are settled. */
struct tl_receipt {
    int64_t ack_ns;       /* 0 until the last byte is acknowledged */
    int64_t tail_sent_ns; /* the last byte's first transmission */
    int64_t paced_ack_ns; /* when an undelayed ACK was due at the delivery rate, or 0 */
    bool may_be_late;     /* the client may have held the ACK back */
};

void tl_outbound_free(struct tl_outbound *outbound);

/* Returns true if the packet carries bytes that had not been sent before. */
bool tl_outbound_on_packet(struct tl_outbound *outbound, struct tl_path *path,
                           const struct tl_packet_event *packet);

/* `window` is the client's, in bytes, or negative if that is not known. */
void tl_outbound_on_ack(struct tl_outbound *outbound, struct tl_path *path,
                        const struct tl_packet_event *ack, int64_t window);

/* Notes how far the server has written. */
void tl_outbound_note_written(struct tl_outbound *outbound, uint32_t write_seq);

/* Returns when the write was done, which can be well before its call returned. */
int64_t tl_outbound_on_write(struct tl_outbound *outbound, const struct tl_tls_event *write);

/* Brings the waits that are still going on up to date. */
void tl_outbound_catch_up(struct tl_outbound *outbound, const struct tl_path *path, int64_t now_ns);

/* For the response between two positions. Call it after each ACK until it has an ack_ns. */
struct tl_receipt tl_outbound_receipt(const struct tl_outbound *outbound,
                                      const struct tl_path *path, int64_t start, int64_t end);

/* When the client had the last byte. The response's retransmissions must be settled. */
int64_t tl_outbound_delivery_ns(const struct tl_outbound *outbound, const struct tl_path *path,
                                const struct tl_receipt *receipt);
