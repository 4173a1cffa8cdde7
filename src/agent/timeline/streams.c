#include "agent/timeline/streams.h"

#define REFUSED_STREAM 7

struct tl_streams *tl_streams_new(struct tl_exchanges *exchanges)
{
    struct tl_streams *streams = calloc(1, sizeof *streams);

    if (streams) {
        streams->exchanges = exchanges;
        streams->last_served = UINT32_MAX;
        exchanges->ledger->counts.connections_http2++;
    }
    return streams;
}

void tl_streams_free(struct tl_streams *streams)
{
    if (!streams)
        return;
    tl_http2_lose_place(&streams->requests);
    tl_http2_lose_place(&streams->responses);
    free(streams);
}

/* Requests are usually for the newest stream, and responses for the oldest. */
static struct tl_exchange *find(const struct tl_streams *streams, uint32_t stream, bool reads)
{
    const struct tl_exchange_list *open = &streams->exchanges->open;
    struct tl_exchange *exchange = stream == 0 ? NULL : reads ? open->last : open->first;

    while (exchange && (reads ? exchange->stream > stream : exchange->stream < stream))
        exchange = reads ? exchange->previous : exchange->next;
    return exchange && exchange->stream == stream ? exchange : NULL;
}

/* What the client sent may have held a reset, but a stream's response can still be followed.
 * What the server sent may have held any open stream's status or its end. */
static void lose_place(struct tl_streams *streams, bool reads)
{
    struct tl_exchanges *exchanges = streams->exchanges;

    tl_http2_lose_place(reads ? &streams->requests : &streams->responses);
    tl_flow_forget(&streams->flow[false], &exchanges->open);
    tl_flow_forget(&streams->flow[true], &exchanges->open);
    while (exchanges->open.last && (!reads || !exchanges->open.last->has_head))
        tl_exchanges_drop(exchanges, exchanges->open.last);
}

void tl_streams_on_gap(struct tl_streams *streams, bool reads, uint64_t len)
{
    struct tl_http2 *parser = reads ? &streams->requests : &streams->responses;
    struct tl_exchange *exchange = find(streams, parser->stream, reads);

    if (len >= tl_http2_data_ahead(parser)) {
        lose_place(streams, reads);
        return;
    }
    tl_http2_skip(parser, len);
    if (exchange)
        *(reads ? &exchange->request_bytes : &exchange->response_bytes) += (int64_t)len;
}

static void end_early(struct tl_streams *streams, struct tl_exchange *exchange, enum tl_ending how,
                      int64_t at_ns)
{
    if (!exchange->has_head) {
        tl_exchanges_drop(streams->exchanges, exchange);
        return;
    }
    tl_flow_release(exchange, at_ns);
    exchange->reset = how;
    exchange->reset_ns = at_ns;
    tl_exchanges_conclude(streams->exchanges, exchange);
}

static void begin_stream(struct tl_streams *streams, uint32_t stream,
                         const struct tl_timing *timing)
{
    if (stream <= streams->last_begun || stream % 2 == 0)
        return;
    streams->last_begun = stream;

    struct tl_exchange *exchange = tl_exchanges_begin(streams->exchanges, timing);

    if (exchange)
        exchange->stream = stream;
}

/* Returns the exchange, unless that was its end. */
static struct tl_exchange *end_request_block(struct tl_streams *streams,
                                             struct tl_exchange *exchange, struct tl_input *input,
                                             const struct tl_timing *timing)
{
    const struct tl_http2 *parser = &streams->requests;
    bool is_head = exchange && !exchange->has_head;

    /* The trailers of a stream that began before we did have no method, and nothing hidden. */
    if (is_head && !parser->block.is_partial &&
        tl_head_get(&exchange->head, TL_FIELD_METHOD).len == 0) {
        tl_exchanges_drop(streams->exchanges, exchange);
        exchange = NULL;
        is_head = false;
    }
    if (is_head) {
        exchange->head.marks |= parser->block.is_partial ? TL_HEAD_PARTIAL : 0;
        tl_exchanges_end_head(streams->exchanges, exchange);
    }
    tl_http2_keep_block(parser, input, is_head ? &exchange->head : NULL);
    if (!is_head || exchange->stream <= streams->last_served)
        return exchange;
    end_early(streams, exchange, TL_ENDING_REFUSED, timing->now_ns);
    return NULL;
}

static void on_request_step(struct tl_streams *streams, enum tl_http2_step step,
                            struct tl_input *input, const struct tl_timing *timing)
{
    const struct tl_http2 *parser = &streams->requests;
    struct tl_exchange *exchange = find(streams, parser->stream, true);
    bool is_request = step >= TL_HTTP2_BLOCK_BEGIN && step <= TL_HTTP2_DATA_END;

    if (exchange && is_request)
        tl_exchange_note_read(exchange, timing);

    if (step == TL_HTTP2_BLOCK_BEGIN)
        begin_stream(streams, parser->stream, timing);
    else if (step == TL_HTTP2_BLOCK_END)
        exchange = end_request_block(streams, exchange, input, timing);

    if (!exchange)
        return;
    if (step == TL_HTTP2_DATA)
        exchange->request_bytes += parser->value;
    else if (step == TL_HTTP2_RESET)
        end_early(streams, exchange, TL_ENDING_CLIENT_RESET, timing->arrival.last_ns);
    else if ((step == TL_HTTP2_BLOCK_END || step == TL_HTTP2_DATA_END) && parser->ends_stream)
        exchange->has_request = true;
}

static void go_away(struct tl_streams *streams, uint32_t last_served, int64_t now_ns)
{
    struct tl_exchange_list *open = &streams->exchanges->open;

    streams->last_served = last_served;
    while (open->last && open->last->stream > last_served)
        end_early(streams, open->last, TL_ENDING_REFUSED, now_ns);
}

static void end_response_block(struct tl_exchange *exchange, const struct tl_header_block *block,
                               const struct tl_timing *timing)
{
    tl_exchange_note_status(exchange, block->status, timing);
    if (block->grpc_status >= 0)
        exchange->grpc_status = block->grpc_status;

    /* What was hidden matters only if it may have been a status. */
    if (block->is_partial &&
        (!exchange->status || (exchange->head.marks & TL_HEAD_GRPC && exchange->grpc_status < 0)))
        exchange->head.marks |= TL_HEAD_PARTIAL;
}

static void on_response_step(struct tl_streams *streams, enum tl_http2_step step,
                             struct tl_input *input, const struct tl_timing *timing)
{
    const struct tl_http2 *parser = &streams->responses;
    struct tl_exchange *exchange = find(streams, parser->stream, false);

    if (step == TL_HTTP2_GOAWAY)
        go_away(streams, parser->value, timing->now_ns);
    else if (step == TL_HTTP2_BLOCK_END)
        tl_http2_keep_block(parser, input, NULL);
    else if (step == TL_HTTP2_RESET && exchange)
        end_early(streams, exchange,
                  parser->value == REFUSED_STREAM ? TL_ENDING_REFUSED : TL_ENDING_SERVER_RESET,
                  timing->now_ns);

    if (step > TL_HTTP2_DATA_END || !exchange || !exchange->has_head)
        return;
    tl_exchange_note_write(exchange, timing);
    exchange->response_bytes += step == TL_HTTP2_DATA ? parser->value : 0;
    if (step == TL_HTTP2_BLOCK_END)
        end_response_block(exchange, &parser->block, timing);
    if ((step == TL_HTTP2_BLOCK_END || step == TL_HTTP2_DATA_END) && parser->ends_stream) {
        tl_flow_release(exchange, timing->now_ns);
        exchange->answered = true;
        tl_exchanges_conclude(streams->exchanges, exchange);
    }
}

/* DATA spends its own direction's windows. Settings and updates are for the other's. */
static void follow_windows(struct tl_streams *streams, bool reads, enum tl_http2_step step,
                           int64_t now_ns)
{
    const struct tl_http2 *parser = reads ? &streams->requests : &streams->responses;
    struct tl_exchange *exchange = find(streams, parser->stream, reads);

    if (step == TL_HTTP2_DATA_BEGIN)
        tl_flow_spend(&streams->flow[reads], exchange, parser->value);
    else if (step == TL_HTTP2_INITIAL_WINDOW)
        tl_flow_set_initial(&streams->flow[!reads], parser->value);
    else if (step == TL_HTTP2_WINDOW_UPDATE && (exchange || parser->stream == 0))
        tl_flow_give(&streams->flow[!reads], exchange, parser->value);

    if (exchange && (step == TL_HTTP2_BLOCK_END || step == TL_HTTP2_DATA_END ||
                     step == TL_HTTP2_WINDOW_UPDATE)) {
        tl_flow_review(&streams->flow[false], exchange, now_ns);
        tl_flow_review(&streams->flow[true], exchange, now_ns);
    }
}

/* Where the fields of the block being read go. */
static struct tl_head *head_being_read(const struct tl_streams *streams)
{
    struct tl_exchange *newest = streams->exchanges->open.last;

    return newest && !newest->has_head ? &newest->head : NULL;
}

void tl_streams_on_plaintext(struct tl_streams *streams, bool reads, struct tl_input *input,
                             const struct tl_timing *timing)
{
    struct tl_http2 *parser = reads ? &streams->requests : &streams->responses;
    enum tl_http2_step step;

    if (!tl_http2_has_place(parser) &&
        (tl_http2_looks_framed(input) ||
         (!reads && find(streams, tl_http2_leading_stream(input), false))))
        tl_http2_resume(parser);

    while ((step = tl_http2_parse(parser, input, reads ? head_being_read(streams) : NULL)) !=
           TL_HTTP2_MORE) {
        if (step == TL_HTTP2_MALFORMED)
            streams->exchanges->ledger->counts.malformed++;
        else if (reads)
            on_request_step(streams, step, input, timing);
        else
            on_response_step(streams, step, input, timing);
        follow_windows(streams, reads, step, timing->now_ns);
    }

    /* Once for the whole input, which may hold thousands of settings. */
    tl_flow_review_all(&streams->flow[false], &streams->exchanges->open, timing->now_ns);
    tl_flow_review_all(&streams->flow[true], &streams->exchanges->open, timing->now_ns);
    if (!tl_http2_has_place(parser) || input->uncopied > 0)
        lose_place(streams, reads);
}
