#include "agent/timeline/conversation.h"

#include "agent/protocol/proxy.h"

void tl_conversation_init(struct tl_conversation *conversation, struct tl_ledger *ledger)
{
    *conversation = (struct tl_conversation){.exchanges = {.ledger = ledger}};
    tl_pairing_init(&conversation->http1, &conversation->exchanges);
}

void tl_conversation_free(struct tl_conversation *conversation)
{
    tl_streams_free(conversation->http2);
}

void tl_conversation_trust(struct tl_conversation *conversation)
{
    if (conversation->http1.sync == TL_SYNC_SEARCHING && conversation->offsets[true] == 0)
        conversation->http1.sync = TL_SYNC_CERTAIN;
}

/* Another thread's direction may be told a little late, so an offset that is behind is no gap. */
static void close_gap(struct tl_conversation *conversation, bool reads, uint64_t true_offset)
{
    uint64_t *offset = &conversation->offsets[reads];

    if (true_offset <= *offset)
        return;
    if (conversation->http2)
        tl_streams_on_gap(conversation->http2, reads, true_offset - *offset);
    else
        tl_pairing_on_gap(&conversation->http1, reads, true_offset - *offset);
    *offset = true_offset;
}

/* At the connection's start. Its responses can be followed if none has been missed. */
static void begin_http2(struct tl_conversation *conversation, size_t preface_left)
{
    struct tl_exchanges *exchanges = &conversation->exchanges;
    struct tl_streams *streams = conversation->http2 = tl_streams_new(exchanges);

    while (streams && exchanges->open.first)
        tl_exchanges_drop(exchanges, exchanges->open.first);

    if (!streams)
        return;
    tl_http2_begin(&streams->requests, preface_left);
    if (conversation->offsets[false] == 0) {
        tl_http2_begin(&streams->responses, 0);
        tl_flow_begin(&streams->flow[false], false);
        tl_flow_begin(&streams->flow[true], true);
    }
}

static void read_http1(struct tl_conversation *conversation, const struct tl_tls_event *read,
                       struct tl_input *input, const struct tl_timing *timing)
{
    bool upgraded = conversation->http1.just_upgraded;
    bool may_be_http2 =
        conversation->http1.sync == TL_SYNC_SEARCHING && !conversation->exchanges.had_request;

    if (read->read_offset == 0 && read->flags & TL_TLS_NONE && tl_take_proxy_header(input))
        conversation->proxied = true;
    conversation->http1.just_upgraded = false;
    if (upgraded && tl_str_starts_with(input->rest, TL_STR(TL_HTTP2_PREFACE)))
        begin_http2(conversation, strlen(TL_HTTP2_PREFACE));
    else if (may_be_http2 && tl_http2_looks_framed(input))
        conversation->http2 = tl_streams_new(&conversation->exchanges);
    else if (tl_pairing_on_read(&conversation->http1, input, read->flags & TL_TLS_AFTER_WRITE,
                                timing))
        begin_http2(conversation, strlen("\r\nSM\r\n\r\n"));
}

static void write_http1(struct tl_conversation *conversation, struct tl_input *input,
                        const struct tl_timing *timing)
{
    /* An HTTP/2 server need not wait for the client's preface. */
    if (conversation->offsets[false] == 0 && conversation->http1.sync == TL_SYNC_CERTAIN &&
        !conversation->exchanges.had_request && !conversation->http1.reading &&
        tl_http2_looks_like_greeting(input))
        begin_http2(conversation, strlen(TL_HTTP2_PREFACE));
    else
        tl_pairing_on_write(&conversation->http1, input, timing);
}

void tl_conversation_on_plaintext(struct tl_conversation *conversation,
                                  const struct tl_tls_event *event, struct tl_input *input,
                                  const struct tl_timing *timing)
{
    bool reads = event->socket.event.type == TL_EVENT_TLS_READ;

    close_gap(conversation, false, event->write_offset);
    close_gap(conversation, true, event->read_offset);
    if (!conversation->http2 && reads)
        read_http1(conversation, event, input, timing);
    else if (!conversation->http2)
        write_http1(conversation, input, timing);
    if (conversation->http2)
        tl_streams_on_plaintext(conversation->http2, reads, input, timing);
    conversation->offsets[reads] += event->len;
}

void tl_conversation_on_server_close(struct tl_conversation *conversation)
{
    if (!conversation->http2)
        tl_pairing_on_server_close(&conversation->http1);
}

uint64_t tl_conversation_skippable(const struct tl_conversation *conversation, bool reads)
{
    const struct tl_streams *streams = conversation->http2;

    if (!streams)
        return tl_pairing_skippable(&conversation->http1, reads);
    return tl_http2_data_ahead(reads ? &streams->requests : &streams->responses);
}
