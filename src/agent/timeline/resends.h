/* The server's retransmissions, held until it is clear which of them were needed. */
#pragma once

#include "agent/bpf/events.h"
#include "agent/timeline/path.h"

struct tl_resend {
    int64_t start;
    int64_t end;
    int64_t first_sent_ns;
    int64_t resent_ns;
};

struct tl_resends {
    struct tl_resend *items;
    size_t count;
    size_t capacity;
    int64_t last_real_ns; /* of the latest that has been settled */
    int64_t last_any_ns;
};

void tl_resends_free(struct tl_resends *resends);
void tl_resends_add(struct tl_resends *resends, struct tl_path *path, struct tl_resend resend);

/* Withdraws the retransmission that an ACK reports as a duplicate (RFC 2883), if any.
 * `acked` is the ACK's position. */
void tl_resends_on_ack(struct tl_resends *resends, const struct tl_packet_event *ack,
                       int64_t acked);

/* Whether such a report may still come for bytes before `end`. */
bool tl_resends_in_doubt(const struct tl_resends *resends, const struct tl_path *path, int64_t end,
                         int64_t now_ns);

/* Takes the retransmissions of bytes before `end` as real, and adds them to the path's losses. */
void tl_resends_settle(struct tl_resends *resends, struct tl_path *path, int64_t end);
