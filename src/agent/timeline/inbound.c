#include "agent/timeline/inbound.h"

#include "base/clock.h"
#include "base/macros.h"

#define ARRIVED_TOGETHER_NS TL_MS

void tl_inbound_free(struct tl_inbound *inbound)
{
    tl_marks_free(&inbound->arrivals);
}

static int64_t locate(struct tl_inbound *inbound, uint32_t seq)
{
    if (!inbound->started) {
        *inbound = (struct tl_inbound){
            .readable = seq,
            .highest = seq,
            .received = seq,
            .tls = {.received = seq, .start = INT64_MIN, .end = seq},
            .started = true,
        };
        tl_marks_add(&inbound->arrivals, (struct tl_mark){.end = seq});
    }
    return tl_widen(inbound->readable, seq);
}

static void make_readable(struct tl_inbound *inbound, struct tl_mark arrival)
{
    tl_marks_add(&inbound->arrivals, arrival);
    inbound->readable = arrival.end;
    inbound->highest = tl_max(inbound->highest, arrival.end);
}

static void fill_hole(struct tl_inbound *inbound, struct tl_path *path, int64_t end, int64_t now_ns)
{
    /* A retransmission takes a round trip. Anything much quicker was only reordered. */
    if (now_ns - inbound->hole_ns >= tl_one_way_ns(path)) {
        tl_waits_add(&path->losses, tl_loss(inbound->hole_ns, now_ns));
        path->mishaps.retransmits++;
    }
    make_readable(inbound, (struct tl_mark){end, inbound->hole_ns, now_ns});
    inbound->hole_ns = inbound->hole_filled_ns = now_ns;
}

void tl_inbound_on_packet(struct tl_inbound *inbound, struct tl_path *path,
                          const struct tl_packet_event *packet)
{
    bool is_syn = packet->flags & TL_TCP_SYN;

    if (packet->payload_len == 0 && !is_syn)
        return;

    int64_t start = locate(inbound, packet->seq + is_syn);
    int64_t end = start + packet->payload_len;
    int64_t now_ns = packet->event.time_ns;
    bool has_hole = inbound->highest > inbound->readable;

    if (end <= inbound->readable)
        return;
    if (start > inbound->readable) {
        inbound->hole_ns = has_hole ? inbound->hole_ns : now_ns;
        inbound->hole_filled_ns = 0;
        inbound->highest = tl_max(inbound->highest, end);
    } else if (has_hole) {
        fill_hole(inbound, path, end, now_ns);
    } else {
        inbound->hole_filled_ns = 0;
        make_readable(inbound, (struct tl_mark){end, now_ns, now_ns});
    }
}

/* Bytes that were held behind a hole became readable when it was filled. Any others
 * passed unseen. */
static void confirm(struct tl_inbound *inbound, int64_t end)
{
    int64_t since_ns = end <= inbound->highest ? inbound->hole_filled_ns : 0;

    if (end > inbound->readable)
        make_readable(inbound, (struct tl_mark){end, since_ns, since_ns});
}

void tl_inbound_on_ack(struct tl_inbound *inbound, uint32_t seq)
{
    /* An ACK may also count a FIN, which is no byte of the stream. */
    if (inbound->started)
        confirm(inbound, tl_min(locate(inbound, seq), inbound->highest));
}

int64_t tl_inbound_on_receive(struct tl_inbound *inbound, uint32_t read_seq)
{
    int64_t end = locate(inbound, read_seq);

    confirm(inbound, end);

    int64_t since_ns = tl_marks_find(&inbound->arrivals, inbound->received).last_ns;

    inbound->received = end;
    return since_ns;
}

int64_t tl_inbound_on_handshake_end(struct tl_inbound *inbound, uint32_t read_seq, int64_t unread)
{
    int64_t end = locate(inbound, read_seq) - unread;

    inbound->tls.received = inbound->tls.end = end;
    return tl_marks_find(&inbound->arrivals, end - 1).last_ns;
}

/* The TLS library reads ahead, so the ciphertext behind a read can only be estimated. That is
 * enough: the estimate has only to fall in the right packet. */
struct tl_arrival tl_inbound_on_plaintext(struct tl_inbound *inbound,
                                          const struct tl_tls_event *read)
{
    int64_t received = locate(inbound, read->socket.read_seq);
    int64_t overhead = read->flags & TL_TLS_FILLED ? 0 : TL_RECORD_OVERHEAD;

    /* It goes back to the socket only when it holds no whole record. */
    int64_t start = received != inbound->tls.received ? inbound->tls.received : inbound->tls.end;
    int64_t latest_start = received - read->len - 1;

    if (read->flags & TL_TLS_NONE) {
        start = latest_start = received - read->len;
        overhead = 0;
    }

    inbound->tls.received = received;
    inbound->tls.start = tl_max(inbound->tls.start, tl_min(start, latest_start));
    inbound->tls.end = tl_min(received, inbound->tls.start + read->len + overhead);
    tl_marks_forget(&inbound->arrivals, inbound->tls.start);

    return (struct tl_arrival){
        .first_ns = tl_marks_find(&inbound->arrivals, inbound->tls.start).first_ns,
        .last_ns = tl_marks_find(&inbound->arrivals, inbound->tls.end - 1).last_ns,
    };
}

uint32_t tl_inbound_early_bytes(const struct tl_inbound *inbound, const struct tl_tls_event *read)
{
    int64_t end = tl_widen(inbound->readable, read->socket.read_seq);
    int64_t start = end - read->len;
    struct tl_mark first = tl_marks_find(&inbound->arrivals, start);

    for (struct tl_mark mark = first; mark.last_ns && mark.end < end;) {
        struct tl_mark next = tl_marks_find(&inbound->arrivals, mark.end);

        if (next.last_ns - first.last_ns > ARRIVED_TOGETHER_NS)
            return (uint32_t)(mark.end - start);
        mark = next;
    }
    return 0;
}
