#include "agent/timeline/conversation.h"

#define MAX_OPEN_PER_CONNECTION 4096
#define MAX_OPEN_IN_ALL 65536

void tl_conversation_init(struct tl_conversation *conversation, struct tl_ledger *ledger)
{
    *conversation = (struct tl_conversation){.ledger = ledger};
    tl_http1_reset(&conversation->requests, false);
    tl_http1_reset(&conversation->responses, true);
}

void tl_conversation_trust(struct tl_conversation *conversation)
{
    if (conversation->sync == TL_SYNC_SEARCHING && conversation->read_offset == 0)
        conversation->sync = TL_SYNC_CERTAIN;
}

static struct tl_exchange *add_exchange(struct tl_conversation *conversation)
{
    bool has_room = conversation->open_exchanges < MAX_OPEN_PER_CONNECTION &&
                    conversation->ledger->open_exchanges < MAX_OPEN_IN_ALL;
    struct tl_exchange *exchange = has_room ? malloc(sizeof *exchange) : NULL;

    if (!exchange)
        return NULL;
    *exchange = (struct tl_exchange){0};
    *(conversation->newest ? &conversation->newest->next : &conversation->oldest) = exchange;
    conversation->newest = exchange;
    if (!conversation->answering)
        conversation->answering = exchange;
    conversation->open_exchanges++;
    conversation->ledger->open_exchanges++;
    return exchange;
}

/* `before` is the exchange ahead of the one to remove, or NULL. */
static void remove_after(struct tl_conversation *conversation, struct tl_exchange *before)
{
    struct tl_exchange **link = before ? &before->next : &conversation->oldest;
    struct tl_exchange *exchange = *link;

    *link = exchange->next;
    if (conversation->newest == exchange)
        conversation->newest = before;
    if (conversation->reading == exchange)
        conversation->reading = NULL;
    if (conversation->answering == exchange)
        conversation->answering = exchange->next;
    conversation->open_exchanges--;
    conversation->ledger->open_exchanges--;
    tl_head_free(&exchange->head);
    free(exchange);
}

void tl_conversation_remove_oldest(struct tl_conversation *conversation)
{
    remove_after(conversation, NULL);
}

/* Gives up `first` and all that follow it. */
static void drop_from(struct tl_conversation *conversation, const struct tl_exchange *first)
{
    struct tl_exchange *before = NULL;

    for (struct tl_exchange *at = conversation->oldest; at != first; at = at->next)
        before = at;
    while (conversation->newest != before) {
        conversation->ledger->counts.requests_dropped +=
            (before ? before->next : conversation->oldest)->has_head;
        remove_after(conversation, before);
    }
}

/* Requests whose heads are complete can still get their responses. */
static void stop_reading(struct tl_conversation *conversation, enum tl_sync sync)
{
    if (conversation->reading && !conversation->reading->has_head)
        drop_from(conversation, conversation->reading);
    conversation->reading = NULL;
    if (conversation->sync == TL_SYNC_ENDED)
        return;
    if (sync == TL_SYNC_SEARCHING && conversation->pipelines) {
        conversation->ledger->counts.connections_abandoned++;
        sync = TL_SYNC_ENDED;
    }
    conversation->sync = sync;
}

static void lose_track(struct tl_conversation *conversation)
{
    if (conversation->answering)
        drop_from(conversation, conversation->answering);
    tl_http1_reset(&conversation->responses, true);
    stop_reading(conversation, TL_SYNC_SEARCHING);
}

static bool is_reading(const struct tl_conversation *conversation)
{
    return conversation->sync == TL_SYNC_RESUMED || conversation->sync == TL_SYNC_CERTAIN;
}

/* Lost bytes do no harm inside a body, so long as they did not end it. */
static bool bridge(struct tl_http1 *parser, uint64_t *offset, uint64_t true_offset)
{
    uint64_t gap = true_offset - *offset;

    /* Another thread's direction may be told a little late. */
    if (true_offset < *offset)
        return true;
    *offset = true_offset;
    if (gap > 0 && gap >= tl_http1_body_ahead(parser))
        return false;
    tl_http1_skip(parser, gap);
    return true;
}

static void bridge_gaps(struct tl_conversation *conversation, const struct tl_tls_event *event)
{
    if (!bridge(&conversation->requests, &conversation->read_offset, event->read_offset))
        stop_reading(conversation, TL_SYNC_SEARCHING);
    if (!bridge(&conversation->responses, &conversation->write_offset, event->write_offset))
        lose_track(conversation);
}

/* One event's plaintext: the bytes that were copied, then those that were not. */
struct feed {
    struct tl_http1_input input;
    uint64_t uncopied;
};

static struct feed open_feed(const struct tl_tls_event *event, char *blanked)
{
    return (struct feed){{{event->data, event->captured}, event->data, blanked}, event->uncopied};
}

/* When this returns TL_HTTP1_MORE with bytes still uncopied, they were needed. */
static enum tl_http1_step next_step(struct tl_http1 *parser, struct feed *feed,
                                    struct tl_head *head)
{
    enum tl_http1_step step = tl_http1_parse(parser, &feed->input, head);

    if (step != TL_HTTP1_MORE || feed->uncopied == 0 ||
        feed->uncopied > tl_http1_body_ahead(parser))
        return step;
    tl_http1_skip(parser, feed->uncopied);
    feed->uncopied = 0;
    return tl_http1_parse(parser, &feed->input, head);
}

static void note_read(struct tl_conversation *conversation, struct tl_read_timing timing)
{
    struct tl_exchange *exchange = conversation->reading;

    if (!exchange || exchange->answered)
        return;
    if (!exchange->first_read_ns) {
        exchange->first_read_ns = timing.read_ns;
        exchange->first_arrival_ns = timing.arrival.first_ns;
    }
    if (!exchange->has_head)
        exchange->head_arrival_ns = timing.arrival.last_ns;
    exchange->last_arrival_ns = timing.arrival.last_ns;
    exchange->last_read_ns = timing.read_ns;
    exchange->request_bytes = (int64_t)conversation->requests.body_bytes;
    exchange->packets_unseen |= !timing.arrival.first_ns || !timing.arrival.last_ns;
}

static void begin_request(struct tl_conversation *conversation)
{
    conversation->pipelines |= conversation->answering != NULL;

    /* Where we resumed, there may have been earlier requests in the pipeline. */
    if (conversation->pipelines && conversation->sync == TL_SYNC_RESUMED) {
        lose_track(conversation);
        return;
    }
    conversation->reading = add_exchange(conversation);
    if (!conversation->reading) {
        conversation->ledger->counts.requests_dropped++;
        stop_reading(conversation, TL_SYNC_SEARCHING);
    }
}

static void on_request_step(struct tl_conversation *conversation, enum tl_http1_step step)
{
    struct tl_counts *counts = &conversation->ledger->counts;
    bool certain = conversation->sync == TL_SYNC_CERTAIN;

    switch (step) {
    case TL_HTTP1_BEGIN:
        begin_request(conversation);
        break;
    case TL_HTTP1_HEAD:
        conversation->reading->has_head = conversation->had_request = true;
        break;
    case TL_HTTP1_END:
        conversation->reading = NULL;
        break;
    case TL_HTTP1_IS_HTTP2:
        counts->connections_http2++;
        stop_reading(conversation, TL_SYNC_ENDED);
        break;
    default:
        counts->malformed += certain;
        stop_reading(conversation, certain ? TL_SYNC_ENDED : TL_SYNC_SEARCHING);
        break;
    }
}

void tl_conversation_on_read(struct tl_conversation *conversation, const struct tl_tls_event *read,
                             struct tl_read_timing timing, char *blanked)
{
    struct feed feed = open_feed(read, blanked);

    bridge_gaps(conversation, read);
    conversation->read_offset += read->len;
    if (conversation->sync == TL_SYNC_SEARCHING && read->flags & TL_TLS_AFTER_WRITE) {
        lose_track(conversation);
        tl_http1_reset(&conversation->requests, false);
        if (conversation->sync == TL_SYNC_SEARCHING)
            conversation->sync = TL_SYNC_RESUMED;
    }

    while (is_reading(conversation)) {
        struct tl_exchange *exchange = conversation->reading;
        enum tl_http1_step step =
            next_step(&conversation->requests, &feed, exchange ? &exchange->head : NULL);

        note_read(conversation, timing);
        if (step == TL_HTTP1_MORE) {
            if (feed.uncopied > 0)
                stop_reading(conversation, TL_SYNC_SEARCHING);
            return;
        }
        on_request_step(conversation, step);
    }
}

static bool is_interim(unsigned status)
{
    return status < 200 && status != 101;
}

static void on_response_head(struct tl_conversation *conversation, struct tl_write_timing timing)
{
    struct tl_exchange *exchange = conversation->answering;
    struct tl_str method = tl_head_get(&exchange->head, TL_FIELD_METHOD);
    uint16_t status = conversation->responses.status;
    bool tunnel = status == 101 || (status / 100 == 2 && tl_str_is(method, "CONNECT"));

    if (status == 100 && conversation->reading == exchange && exchange->request_bytes == 0)
        exchange->continue_ns = timing.done_ns;
    if (is_interim(status))
        return;
    exchange->status = status;
    if (tunnel || tl_str_is(method, "HEAD"))
        tl_http1_omit_body(&conversation->responses);
    if (tunnel)
        stop_reading(conversation, TL_SYNC_ENDED);
}

static void end_response(struct tl_conversation *conversation)
{
    conversation->answering->answered = true;
    conversation->answering = conversation->answering->next;
    if (conversation->sync == TL_SYNC_RESUMED)
        conversation->sync = TL_SYNC_CERTAIN;
}

static void note_write(struct tl_conversation *conversation, struct tl_write_timing timing)
{
    struct tl_exchange *exchange = conversation->answering;

    if (!exchange->first_write_ns) {
        exchange->first_write_ns = timing.done_ns;
        exchange->response_start = timing.start;
    }
    exchange->last_write_ns = timing.done_ns;
    exchange->response_end = timing.end;
    exchange->response_bytes = (int64_t)conversation->responses.body_bytes;
    exchange->receipt = (struct tl_receipt){0};
}

void tl_conversation_on_write(struct tl_conversation *conversation,
                              const struct tl_tls_event *write, struct tl_write_timing timing,
                              char *blanked)
{
    struct feed feed = open_feed(write, blanked);

    bridge_gaps(conversation, write);
    conversation->write_offset += write->len;

    while (conversation->answering && conversation->answering->has_head) {
        enum tl_http1_step step = next_step(&conversation->responses, &feed, NULL);

        note_write(conversation, timing);
        if (step == TL_HTTP1_MALFORMED) {
            conversation->ledger->counts.malformed++;
            lose_track(conversation);
            return;
        }
        if (step == TL_HTTP1_HEAD)
            on_response_head(conversation, timing);
        if (step == TL_HTTP1_END && !is_interim(conversation->responses.status))
            end_response(conversation);
        if (step == TL_HTTP1_MORE ||
            (step == TL_HTTP1_END && feed.input.rest.len + feed.uncopied == 0))
            break;
    }

    /* What is left was not copied, or answers nothing that we saw. */
    if (feed.input.rest.len + feed.uncopied > 0) {
        conversation->ledger->counts.malformed += conversation->sync == TL_SYNC_CERTAIN &&
                                                  conversation->answering &&
                                                  !conversation->answering->has_head;
        lose_track(conversation);
    }
}

void tl_conversation_on_server_close(struct tl_conversation *conversation)
{
    if (conversation->answering && tl_http1_ends_at_close(&conversation->responses)) {
        end_response(conversation);
        tl_http1_reset(&conversation->responses, true);
    }
}

uint64_t tl_conversation_skippable(const struct tl_conversation *conversation, bool reads)
{
    if (conversation->sync == TL_SYNC_ENDED && (reads || !conversation->answering))
        return UINT64_MAX;
    if (reads)
        return conversation->read_offset +
               (is_reading(conversation) ? tl_http1_body_ahead(&conversation->requests) : 0);
    return conversation->write_offset + tl_http1_body_ahead(&conversation->responses);
}
