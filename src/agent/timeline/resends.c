#include "agent/timeline/resends.h"

#include <arpa/inet.h>
#include <string.h>

#include "agent/timeline/event.h"
#include "agent/timeline/marks.h"
#include "base/array.h"
#include "base/clock.h"
#include "base/macros.h"

#define MAX_RESENDS 32
#define SACK_BLOCK_LEN 8

/* Beyond two round trips, for a duplicate's report to arrive. */
#define REPORT_SLACK_NS (20 * TL_MS)

struct block {
    int64_t start;
    int64_t end;
};

void tl_resends_free(struct tl_resends *resends)
{
    free(resends->items);
}

static void settle_one(struct tl_resends *resends, struct tl_path *path, size_t index)
{
    const struct tl_resend *resend = &resends->items[index];

    tl_waits_add(&path->losses, tl_loss(resend->first_sent_ns, resend->resent_ns));
    path->mishaps.retransmits++;
    resends->last_real_ns = tl_max(resends->last_real_ns, resend->resent_ns);
    tl_array_remove(resends, index, 1);
}

void tl_resends_add(struct tl_resends *resends, struct tl_path *path, struct tl_resend resend)
{
    if (resends->count == MAX_RESENDS)
        settle_one(resends, path, 0);
    if (tl_array_reserve(resends, resends->count + 1))
        resends->items[resends->count++] = resend;
    resends->last_any_ns = resend.resent_ns;
}

static struct block read_block(const char *bytes, int64_t reference)
{
    uint32_t edges[2];

    memcpy(edges, bytes, sizeof edges);
    return (struct block){tl_widen(reference, ntohl(edges[0])),
                          tl_widen(reference, ntohl(edges[1]))};
}

/* Returns how many of the first two SACK blocks there are. */
static size_t read_sack(const struct tl_packet_event *ack, int64_t acked, struct block blocks[2])
{
    struct tl_str option = tl_packet_sack_option(ack);
    size_t count = tl_min_size(option.len < 2 ? 0 : (option.len - 2) / SACK_BLOCK_LEN, 2);

    for (size_t i = 0; i < count; i++)
        blocks[i] = read_block(option.data + 2 + i * SACK_BLOCK_LEN, acked);
    return count;
}

void tl_resends_on_ack(struct tl_resends *resends, const struct tl_packet_event *ack, int64_t acked)
{
    struct block blocks[2];
    size_t count = resends->count ? read_sack(ack, acked, blocks) : 0;

    if (count == 0)
        return;

    struct block first = blocks[0];
    bool inside_second = count == 2 && first.start >= blocks[1].start && first.end <= blocks[1].end;

    if (first.end > acked && !inside_second)
        return;

    /* Of several copies, the one that came last was the needless one. */
    for (size_t i = resends->count; i > 0; i--) {
        if (resends->items[i - 1].start < first.end && resends->items[i - 1].end > first.start) {
            tl_array_remove(resends, i - 1, 1);
            return;
        }
    }
}

bool tl_resends_in_doubt(const struct tl_resends *resends, const struct tl_path *path, int64_t end,
                         int64_t now_ns)
{
    int64_t patience_ns = 2 * path->min_rtt_ns + REPORT_SLACK_NS;

    for (size_t i = 0; i < resends->count; i++) {
        if (resends->items[i].start < end && now_ns - resends->items[i].resent_ns < patience_ns)
            return true;
    }
    return false;
}

void tl_resends_settle(struct tl_resends *resends, struct tl_path *path, int64_t end)
{
    for (size_t i = resends->count; i > 0; i--) {
        if (resends->items[i - 1].start < end)
            settle_one(resends, path, i - 1);
    }
}
