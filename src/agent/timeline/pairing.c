#include "agent/timeline/pairing.h"

void tl_pairing_init(struct tl_pairing *pairing, struct tl_exchanges *exchanges)
{
    *pairing = (struct tl_pairing){.exchanges = exchanges};
    tl_http1_reset(&pairing->requests, false);
    tl_http1_reset(&pairing->responses, true);
}

static struct tl_counts *counts(const struct tl_pairing *pairing)
{
    return &pairing->exchanges->ledger->counts;
}

/* The request that the next response belongs to. */
static struct tl_exchange *answering(const struct tl_pairing *pairing)
{
    return pairing->exchanges->open.first;
}

static bool is_reading(const struct tl_pairing *pairing)
{
    return pairing->sync == TL_SYNC_RESUMED || pairing->sync == TL_SYNC_CERTAIN;
}

/* Requests whose heads are complete can still get their responses. */
static void stop_reading(struct tl_pairing *pairing, enum tl_sync sync)
{
    if (pairing->reading && !pairing->reading->has_head)
        tl_exchanges_drop(pairing->exchanges, pairing->reading);
    pairing->reading = NULL;
    if (pairing->sync == TL_SYNC_ENDED)
        return;
    if (sync == TL_SYNC_SEARCHING && pairing->pipelines) {
        counts(pairing)->connections_abandoned++;
        sync = TL_SYNC_ENDED;
    }
    pairing->sync = sync;
}

static void lose_track(struct tl_pairing *pairing)
{
    stop_reading(pairing, TL_SYNC_SEARCHING);
    while (answering(pairing))
        tl_exchanges_drop(pairing->exchanges, answering(pairing));
    tl_http1_reset(&pairing->responses, true);
}

void tl_pairing_on_gap(struct tl_pairing *pairing, bool reads, uint64_t len)
{
    struct tl_http1 *parser = reads ? &pairing->requests : &pairing->responses;

    /* More was read while a whole request was unanswered, so the client pipelines. */
    if (reads && answering(pairing) && !pairing->reading)
        pairing->pipelines = true;

    /* Lost bytes do no harm inside a body, so long as they did not end it. */
    if (len < tl_http1_body_ahead(parser))
        tl_http1_skip(parser, len);
    else if (reads)
        stop_reading(pairing, TL_SYNC_SEARCHING);
    else
        lose_track(pairing);
}

static void begin_request(struct tl_pairing *pairing, const struct tl_timing *timing)
{
    pairing->pipelines |= answering(pairing) != NULL;

    /* Where we resumed, there may have been earlier requests in the pipeline. */
    if (pairing->pipelines && pairing->sync == TL_SYNC_RESUMED) {
        lose_track(pairing);
        return;
    }
    pairing->reading = tl_exchanges_begin(pairing->exchanges, timing);
    if (!pairing->reading)
        stop_reading(pairing, TL_SYNC_SEARCHING);
}

static enum tl_http1_step read_step(struct tl_pairing *pairing, struct tl_input *input,
                                    const struct tl_timing *timing)
{
    struct tl_exchange *exchange = pairing->reading;
    enum tl_http1_step step =
        tl_http1_parse(&pairing->requests, input, exchange ? &exchange->head : NULL);

    if (!exchange)
        return step;
    tl_exchange_note_read(exchange, timing);
    exchange->request_bytes = (int64_t)pairing->requests.body_bytes;
    if (step == TL_HTTP1_HEAD) {
        tl_exchanges_end_head(pairing->exchanges, exchange);
        tl_http1_keep_head(&pairing->requests, input, &exchange->head);
    } else if (step == TL_HTTP1_END) {
        exchange->has_request = true;
        pairing->reading = NULL;
    }
    return step;
}

bool tl_pairing_on_read(struct tl_pairing *pairing, struct tl_input *input, bool after_write,
                        const struct tl_timing *timing)
{
    if (pairing->sync == TL_SYNC_SEARCHING && after_write) {
        lose_track(pairing);
        tl_http1_reset(&pairing->requests, false);
        if (pairing->sync == TL_SYNC_SEARCHING)
            pairing->sync = TL_SYNC_RESUMED;
    }

    while (is_reading(pairing)) {
        bool certain = pairing->sync == TL_SYNC_CERTAIN;

        switch (read_step(pairing, input, timing)) {
        case TL_HTTP1_MORE:
            if (input->uncopied == 0)
                return false;
            counts(pairing)->requests_dropped +=
                certain && !(pairing->reading && pairing->reading->has_head);
            stop_reading(pairing, TL_SYNC_SEARCHING);
            return false;
        case TL_HTTP1_BEGIN:
            begin_request(pairing, timing);
            break;
        case TL_HTTP1_MALFORMED:
            counts(pairing)->malformed += certain;
            stop_reading(pairing, certain ? TL_SYNC_ENDED : TL_SYNC_SEARCHING);
            break;
        case TL_HTTP1_IS_HTTP2:
            stop_reading(pairing, TL_SYNC_ENDED);
            return !pairing->exchanges->had_request;
        default:
            break;
        }
    }
    return false;
}

static void on_response_head(struct tl_pairing *pairing, const struct tl_timing *timing)
{
    struct tl_exchange *exchange = answering(pairing);
    struct tl_str method = tl_head_get(&exchange->head, TL_FIELD_METHOD);
    uint16_t status = pairing->responses.status;
    bool tunnel = status == 101 || (status / 100 == 2 && tl_str_is(method, "CONNECT"));

    if (!tl_exchange_note_status(exchange, status, timing))
        return;
    if (tunnel || tl_str_is(method, "HEAD"))
        tl_http1_omit_body(&pairing->responses);
    if (tunnel)
        stop_reading(pairing, TL_SYNC_ENDED);
    pairing->just_upgraded = status == 101;
}

static void end_response(struct tl_pairing *pairing)
{
    struct tl_exchange *exchange = answering(pairing);

    exchange->answered = true;
    tl_exchanges_conclude(pairing->exchanges, exchange);
    if (pairing->reading == exchange)
        pairing->reading = NULL;
    if (pairing->sync == TL_SYNC_RESUMED)
        pairing->sync = TL_SYNC_CERTAIN;
}

void tl_pairing_on_write(struct tl_pairing *pairing, struct tl_input *input,
                         const struct tl_timing *timing)
{
    struct tl_exchange *exchange;

    while ((exchange = answering(pairing)) && exchange->has_head) {
        enum tl_http1_step step = tl_http1_parse(&pairing->responses, input, NULL);

        tl_exchange_note_write(exchange, timing);
        exchange->response_bytes = (int64_t)pairing->responses.body_bytes;
        if (step == TL_HTTP1_MALFORMED) {
            counts(pairing)->malformed++;
            lose_track(pairing);
            return;
        }
        if (step == TL_HTTP1_HEAD) {
            tl_http1_keep_head(&pairing->responses, input, NULL);
            on_response_head(pairing, timing);
        }
        if (step == TL_HTTP1_END && exchange->status)
            end_response(pairing);
        if (step == TL_HTTP1_MORE || (step == TL_HTTP1_END && tl_input_left(input) == 0))
            break;
    }

    /* What is left was not copied, or answers nothing that we saw. */
    if (tl_input_left(input) > 0) {
        bool certain = pairing->sync == TL_SYNC_CERTAIN;

        counts(pairing)->malformed += certain && exchange && !exchange->has_head;

        /* After a refused `Expect`, the next request may have been taken for the body. */
        counts(pairing)->requests_dropped +=
            certain && !exchange && tl_http1_body_ahead(&pairing->requests) > 0;
        lose_track(pairing);
    }
}

void tl_pairing_on_server_close(struct tl_pairing *pairing)
{
    if (answering(pairing) && tl_http1_ends_at_close(&pairing->responses)) {
        end_response(pairing);
        tl_http1_reset(&pairing->responses, true);
    }
}

uint64_t tl_pairing_skippable(const struct tl_pairing *pairing, bool reads)
{
    if (pairing->sync == TL_SYNC_ENDED && !pairing->just_upgraded && (reads || !answering(pairing)))
        return INT64_MAX;
    if (reads)
        return is_reading(pairing) ? tl_http1_body_ahead(&pairing->requests) : 0;
    return tl_http1_body_ahead(&pairing->responses);
}
