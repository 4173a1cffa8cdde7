#include "agent/timeline/handover.h"

static void copy_waits(const struct tl_waits *from, struct tl_waits *to, int64_t start_ns,
                       int64_t end_ns)
{
    struct tl_claims parts;

    parts.count = 0;
    tl_waits_claim(from, &parts, start_ns, end_ns);
    for (size_t i = 0; i < parts.count; i++)
        tl_waits_add(to, parts.items[i]);
}

/* The end of the older half of a list that is filling up, or 0. */
static int64_t crowded_until_ns(const struct tl_waits *waits)
{
    return waits->count >= TL_MAX_WAITS * 3 / 4 ? waits->items[waits->count / 2].end_ns : 0;
}

void tl_hand_over_waits(struct tl_connection *connection)
{
    const struct tl_exchanges *exchanges = &connection->conversation.exchanges;
    struct tl_exchange *lists[] = {exchanges->open.first, exchanges->over.first};
    bool all_parsed = connection->inbound.tls.end >= connection->inbound.received;
    int64_t unread_ns = all_parsed ? crowded_until_ns(&connection->unread) : 0;
    int64_t held_ns = crowded_until_ns(&connection->outbound.waits);
    int64_t lost_ns = crowded_until_ns(&connection->path.losses);

    if (!unread_ns && !held_ns && !lost_ns)
        return;
    for (size_t i = 0; i < TL_COUNT(lists); i++) {
        for (struct tl_exchange *at = lists[i]; at; at = at->next) {
            copy_waits(&connection->unread, &at->waits, at->first_arrival_ns,
                       at->has_request ? tl_min(at->last_read_ns, unread_ns) : unread_ns);
            copy_waits(&connection->outbound.waits, &at->waits, tl_exchange_turn_ns(at), held_ns);
            copy_waits(&connection->path.losses, &at->losses, at->first_arrival_ns, lost_ns);
        }
    }
    tl_waits_forget(&connection->unread, unread_ns);
    tl_waits_forget(&connection->outbound.waits, held_ns);
    tl_waits_forget(&connection->path.losses, lost_ns);
}
