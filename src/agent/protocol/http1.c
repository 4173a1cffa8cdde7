/* Where messages and their bodies begin and end (RFC 9112, sections 6 and 7). */
#include "agent/protocol/http1_states.h"
#include "base/hex.h"

#define MAX_CHUNK_SIZE (UINT64_C(1) << 56)

void tl_http1_reset(struct tl_http1 *parser, bool is_response)
{
    *parser = (struct tl_http1){.is_response = is_response};
}

void tl_http1_omit_body(struct tl_http1 *parser)
{
    parser->state = IN_BODY;
    parser->remaining = 0;
}

bool tl_http1_ends_at_close(const struct tl_http1 *parser)
{
    return parser->state == UNTIL_CLOSE;
}

uint64_t tl_http1_body_ahead(const struct tl_http1 *parser)
{
    bool in_body =
        parser->state == IN_BODY || parser->state == IN_CHUNK || parser->state == UNTIL_CLOSE;

    return in_body ? parser->remaining : 0;
}

void tl_http1_skip(struct tl_http1 *parser, uint64_t len)
{
    parser->remaining -= len;
    parser->body_bytes += len;
    if (parser->state == IN_CHUNK && parser->remaining == 0)
        parser->state = AFTER_CHUNK;
}

static enum tl_http1_step begin_message(struct tl_http1 *parser, struct tl_http1_input *input)
{
    if (input->rest.data[0] == '\r' || input->rest.data[0] == '\n') {
        http1_keep_byte(input);
        return TL_HTTP1_MORE;
    }
    tl_http1_reset(parser, parser->is_response);
    parser->state = parser->is_response ? IN_STATUS_LINE : IN_METHOD;
    return TL_HTTP1_BEGIN;
}

static enum tl_http1_step begin_body(struct tl_http1 *parser)
{
    bool never_has_body = parser->status < 200 || parser->status == 204 || parser->status == 304;

    parser->word_len = 0;
    if (parser->is_response && never_has_body) {
        tl_http1_omit_body(parser);
    } else if (parser->chunked) {
        parser->state = IN_CHUNK_SIZE;
        parser->remaining = 0;
    } else if (parser->is_response && (parser->has_coding || !parser->has_length)) {
        parser->state = UNTIL_CLOSE;
        parser->remaining = INT64_MAX;
    } else if (parser->has_coding) {
        return TL_HTTP1_MALFORMED;
    } else {
        parser->state = IN_BODY;
    }
    return TL_HTTP1_HEAD;
}

/* In the states below, word_len only says whether the line has had anything on it. */
static enum tl_http1_step read_chunk_size(struct tl_http1 *parser, struct tl_http1_input *input)
{
    char c = input->rest.data[0];
    int digit = tl_hex_digit(c);

    if (digit >= 0 && parser->remaining < MAX_CHUNK_SIZE) {
        parser->remaining = parser->remaining * 16 + (uint64_t)digit;
        parser->word_len = 1;
        http1_keep_byte(input);
        return TL_HTTP1_MORE;
    }
    if (!parser->word_len || !(c == ';' || tl_is_space(c)))
        return TL_HTTP1_MALFORMED;
    http1_keep(input, (struct tl_str){input->rest.data, 1});
    parser->state = IN_CHUNK_EXTENSION;
    return TL_HTTP1_MORE;
}

static enum tl_http1_step read_chunked_line(struct tl_http1 *parser, struct tl_http1_input *input)
{
    char c = input->rest.data[0];

    if (c != '\r' && c != '\n') {
        tl_str_take(&input->rest, 1);
        parser->word_len = 1;
        return c == '\0' || parser->state == AFTER_CHUNK ? TL_HTTP1_MALFORMED : TL_HTTP1_MORE;
    }
    if (http1_keep_byte(input) == '\r')
        return TL_HTTP1_MORE;

    if (parser->state == IN_CHUNK_EXTENSION)
        parser->state = parser->remaining ? IN_CHUNK : IN_TRAILER;
    else if (parser->state == AFTER_CHUNK)
        parser->state = IN_CHUNK_SIZE;
    else if (!parser->word_len)
        tl_http1_omit_body(parser);
    parser->word_len = 0;
    return TL_HTTP1_MORE;
}

static enum tl_http1_step advance(struct tl_http1 *parser, struct tl_http1_input *input,
                                  struct tl_head *head)
{
    enum tl_http1_step step;

    switch (parser->state) {
    case BETWEEN_MESSAGES:
        return begin_message(parser, input);
    case IN_BODY:
    case UNTIL_CLOSE:
    case IN_CHUNK: {
        size_t len = input->rest.len < parser->remaining ? input->rest.len : parser->remaining;

        tl_http1_skip(parser, tl_str_take(&input->rest, len).len);
        return len > 0 ? TL_HTTP1_MORE : TL_HTTP1_MALFORMED;
    }
    case IN_CHUNK_SIZE:
        return read_chunk_size(parser, input);
    case IN_CHUNK_EXTENSION:
    case AFTER_CHUNK:
    case IN_TRAILER:
        return read_chunked_line(parser, input);
    default:
        step = tl_http1_parse_head(parser, input, head);
        return step == TL_HTTP1_HEAD ? begin_body(parser) : step;
    }
}

enum tl_http1_step tl_http1_parse(struct tl_http1 *parser, struct tl_http1_input *input,
                                  struct tl_head *head)
{
    struct tl_str suspect = input->rest;
    enum tl_http1_step step = TL_HTTP1_MORE;

    while (step == TL_HTTP1_MORE) {
        if (parser->state == IN_BODY && parser->remaining == 0) {
            parser->state = BETWEEN_MESSAGES;
            return TL_HTTP1_END;
        }
        if (input->rest.len == 0)
            break;
        if (tl_http1_body_ahead(parser) > 0)
            suspect.len = 0;
        else if (suspect.len == 0)
            suspect = input->rest;
        step = advance(parser, input, head);
    }

    /* What turned out not to be HTTP could be anything. NULs hide it, and fail the same way. */
    if (step == TL_HTTP1_MALFORMED && input->blanked)
        memset(input->blanked + (suspect.data - input->start), 0, suspect.len);
    return step;
}
