#include "agent/timeline/outbound.h"

#include <string.h>

#include "base/clock.h"
#include "base/macros.h"

/* A record is encrypted and queued in microseconds. A slower write slept on a full buffer. */
#define BLOCKING_WRITE_NS TL_MS

/* No retransmission is this quick: the packet has only passed a second interface. */
#define SAME_PACKET_NS (100 * TL_US)

#define LEAST_RECORD_OVERHEAD 21

void tl_outbound_free(struct tl_outbound *outbound)
{
    tl_marks_free(&outbound->departures);
    tl_resends_free(&outbound->resends);
    tl_waits_free(&outbound->waits);
}

static int64_t locate(struct tl_outbound *outbound, uint32_t seq)
{
    if (!outbound->started) {
        outbound->started = true;
        outbound->written = outbound->sent = seq;
        outbound->acks[0].position = seq;
    }
    return tl_widen(tl_max(outbound->sent, outbound->written), seq);
}

bool tl_outbound_on_packet(struct tl_outbound *outbound, struct tl_path *path,
                           const struct tl_packet_event *packet)
{
    if (packet->payload_len == 0)
        return false;

    int64_t start = locate(outbound, packet->seq);
    int64_t end = start + packet->payload_len;
    int64_t now_ns = packet->event.time_ns;

    if (start < outbound->sent && end > outbound->acks[0].position) {
        int64_t first_ns = tl_marks_find(&outbound->departures, start).first_ns;

        if (first_ns && now_ns - first_ns > SAME_PACKET_NS)
            tl_resends_add(&outbound->resends, path,
                           (struct tl_resend){start, end, first_ns, now_ns});
    }
    if (end <= outbound->sent)
        return false;
    tl_marks_add(&outbound->departures, (struct tl_mark){end, now_ns, now_ns});
    outbound->sent = end;
    return true;
}

static void add_blocked_time(struct tl_outbound *outbound, int64_t until_ns)
{
    if (outbound->blocked_ns)
        tl_waits_add(&outbound->waits,
                     tl_measured(TL_PHASE_RESPONSE_TRANSIT, outbound->blocked_ns, until_ns));
}

static void add_shut_time(struct tl_outbound *outbound, const struct tl_path *path,
                          int64_t until_ns)
{
    int64_t way_ns = tl_one_way_ns(path);

    if (outbound->window_shut_ns)
        tl_waits_add(&outbound->waits,
                     tl_estimated(TL_PHASE_CLIENT_READ, outbound->window_shut_ns - way_ns,
                                  until_ns - way_ns));
}

void tl_outbound_catch_up(struct tl_outbound *outbound, const struct tl_path *path, int64_t now_ns)
{
    add_blocked_time(outbound, now_ns);
    add_shut_time(outbound, path, now_ns);
    outbound->blocked_ns = outbound->blocked_ns ? now_ns : 0;
    outbound->window_shut_ns = outbound->window_shut_ns ? now_ns : 0;
}

static void follow_window(struct tl_outbound *outbound, struct tl_path *path, int64_t window,
                          int64_t now_ns)
{
    /* TCP will not send into a window smaller than a segment, so that is as good as closed. */
    if (window >= path->mss) {
        add_shut_time(outbound, path, now_ns);
        outbound->window_shut_ns = 0;
    } else if (!outbound->window_shut_ns) {
        outbound->window_shut_ns = now_ns;
        path->mishaps.closed_windows++;
    }
}

void tl_outbound_on_ack(struct tl_outbound *outbound, struct tl_path *path,
                        const struct tl_packet_event *ack, int64_t window)
{
    if (!outbound->started)
        return;

    int64_t position = locate(outbound, ack->ack);
    int64_t now_ns = ack->event.time_ns;
    struct tl_ack *acks = outbound->acks;

    /* One past the end acknowledges a FIN. TCP ignores anything further, and so do we. */
    if (position > tl_max(outbound->sent, outbound->written) + 1)
        return;
    tl_resends_on_ack(&outbound->resends, ack, position);
    if (window >= 0 && position >= acks[0].position)
        follow_window(outbound, path, window, now_ns);
    if (position <= acks[0].position)
        return;

    tl_marks_forget(&outbound->departures, acks[0].position - 1);
    memmove(acks + 1, acks, sizeof outbound->acks - sizeof *acks);
    acks[0] = (struct tl_ack){position, now_ns};

    /* Once the buffer is empty, it is no longer what keeps the server from writing. */
    if (position >= outbound->written) {
        add_blocked_time(outbound, now_ns);
        outbound->blocked_ns = 0;
    }
}

void tl_outbound_note_written(struct tl_outbound *outbound, uint32_t write_seq)
{
    int64_t position = locate(outbound, write_seq);

    outbound->written = tl_max(outbound->written, position);
}

/* The server has yet to put these bytes on the socket, so their end is worked out. It errs on
 * the near side, where an ACK is sure to reach it. */
static void add_buffered_write(struct tl_outbound *outbound, const struct tl_tls_event *write)
{
    /* A call's pieces are not its records. It has one, and another for each whole piece after. */
    bool begins_record = write->entered_ns != outbound->call_ns || write->len >= TL_MAX_CAPTURE;
    int64_t records = write->len > 0 && begins_record;

    outbound->call_ns = write->entered_ns;
    outbound->written += write->len + records * LEAST_RECORD_OVERHEAD;
}

int64_t tl_outbound_on_write(struct tl_outbound *outbound, const struct tl_tls_event *write)
{
    int64_t returned_ns = write->socket.event.time_ns;

    tl_outbound_note_written(outbound, write->socket.write_seq);
    if (write->flags & TL_TLS_BUFFERED) {
        add_buffered_write(outbound, write);
        return returned_ns;
    }
    if (!outbound->blocked_ns && write->entered_ns &&
        returned_ns - write->entered_ns > BLOCKING_WRITE_NS)
        outbound->blocked_ns = write->entered_ns;
    if (!(write->flags & TL_TLS_SUCCEEDED)) {
        outbound->blocked_ns = outbound->blocked_ns ? outbound->blocked_ns : returned_ns;
        return returned_ns;
    }

    /* Sending wakes a local peer, which may take the CPU before the call returns. */
    int64_t left_ns = tl_marks_find(&outbound->departures, outbound->written - 1).first_ns;
    int64_t done_ns = left_ns > write->entered_ns ? tl_min(left_ns, returned_ns) : returned_ns;

    add_blocked_time(outbound, done_ns);
    outbound->blocked_ns = 0;
    return done_ns;
}

/* The time that the link needs for some bytes, by the quickest of this response's last ACKs. */
static int64_t time_at_delivery_rate(const struct tl_outbound *outbound, int64_t start,
                                     int64_t bytes)
{
    const struct tl_ack *acks = outbound->acks;
    double least_ns = 0;

    for (size_t i = 1; i + 1 < TL_COUNT(outbound->acks) && acks[i + 1].position > start; i++) {
        double ns_per_byte = (double)(acks[i].time_ns - acks[i + 1].time_ns) /
                             (double)(acks[i].position - acks[i + 1].position);

        if (i == 1 || ns_per_byte < least_ns)
            least_ns = ns_per_byte;
    }
    least_ns *= (double)bytes;
    return least_ns > 0 && least_ns < 60.0 * TL_SECOND ? (int64_t)least_ns : 0;
}

struct tl_receipt tl_outbound_receipt(const struct tl_outbound *outbound,
                                      const struct tl_path *path, int64_t start, int64_t end)
{
    const struct tl_ack *last = &outbound->acks[0];
    const struct tl_ack *previous = &outbound->acks[1];
    int64_t tail_bytes = end - tl_max(previous->position, start);
    struct tl_receipt receipt = {0};

    if (last->position < end)
        return receipt;
    receipt.ack_ns = last->time_ns;
    receipt.tail_sent_ns = tl_marks_find(&outbound->departures, end - 1).last_ns;
    receipt.may_be_late = tail_bytes < 2 * path->mss || last->position > end ||
                          outbound->resends.last_any_ns > receipt.tail_sent_ns;
    if (previous->position > start)
        receipt.paced_ack_ns =
            previous->time_ns + time_at_delivery_rate(outbound, start, tail_bytes);
    return receipt;
}

int64_t tl_outbound_delivery_ns(const struct tl_outbound *outbound, const struct tl_path *path,
                                const struct tl_receipt *receipt)
{
    int64_t way_ns = tl_one_way_ns(path);
    int64_t latest_ns = receipt->ack_ns - way_ns;

    if (!receipt->may_be_late || !receipt->tail_sent_ns)
        return latest_ns;

    /* A lone last segment may wait 40 ms or more for its ACK, which then only bounds delivery. */
    int64_t sent_ns = tl_max(receipt->tail_sent_ns, outbound->resends.last_real_ns);

    return tl_min(tl_max(sent_ns + way_ns, receipt->paced_ack_ns - way_ns), latest_ns);
}
