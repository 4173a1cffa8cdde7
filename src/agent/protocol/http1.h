/* Follows one direction of an HTTP/1.x connection, in fragments cut anywhere.
 *
 * It holds no more than a word of its input, allocates nothing itself, and can step over
 * body bytes that it is never shown. */
#pragma once

#include "agent/protocol/head.h"
#include "agent/protocol/input.h"

enum tl_http1_step {
    TL_HTTP1_MORE,      /* the input is used up, but for any uncopied bytes that were needed */
    TL_HTTP1_BEGIN,     /* a message begins at the next byte */
    TL_HTTP1_HEAD,      /* its head is complete */
    TL_HTTP1_END,       /* and its body */
    TL_HTTP1_MALFORMED, /* after these two, the parser must be reset */
    TL_HTTP1_IS_HTTP2,  /* the first line of HTTP/2's preface has been read */
};

struct tl_http1 {
    uint64_t remaining; /* of the body or the chunk */
    uint64_t body_bytes;
    uint16_t status;
    bool is_response;
    bool has_length;
    bool has_coding;
    bool chunked;
    uint8_t state;
    uint8_t header;
    uint8_t word_len;
    char word[31];
};

void tl_http1_reset(struct tl_http1 *parser, bool is_response);

/* Reads up to the next step. Call it until it returns TL_HTTP1_MORE, even on empty input.
 * Between BEGIN and HEAD, a request's fields go to `head`. */
enum tl_http1_step tl_http1_parse(struct tl_http1 *parser, struct tl_input *input,
                                  struct tl_head *head);

/* Straight after HEAD: writes the head's stand-in, from a request's fields as they now are. */
void tl_http1_keep_head(const struct tl_http1 *parser, struct tl_input *input,
                        const struct tl_head *head);

/* After that: this response has no body whatever it declares, as for a HEAD request. */
void tl_http1_omit_body(struct tl_http1 *parser);

/* How many of the next bytes are certainly body. */
uint64_t tl_http1_body_ahead(const struct tl_http1 *parser);

/* Steps over no more than tl_http1_body_ahead() bytes. */
void tl_http1_skip(struct tl_http1 *parser, uint64_t len);

/* Whether the body runs until the connection closes. */
bool tl_http1_ends_at_close(const struct tl_http1 *parser);
