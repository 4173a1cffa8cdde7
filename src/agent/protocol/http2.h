/* Follows the frames in one direction of an HTTP/2 connection (RFC 9113), in fragments cut
 * anywhere. It can step over DATA that it is never shown, and start in mid-connection. */
#pragma once

#include "agent/protocol/header_block.h"

enum tl_http2_step {
    TL_HTTP2_MORE,        /* the input is used up, but for any uncopied bytes that were needed */
    TL_HTTP2_BLOCK_BEGIN, /* a stream's header block begins */
    TL_HTTP2_BLOCK_END,   /* and has been decoded into `block` */
    TL_HTTP2_DATA_BEGIN,  /* `value` is what the frame takes from the windows */
    TL_HTTP2_DATA,        /* `value` bytes of body have passed */
    TL_HTTP2_DATA_END,
    TL_HTTP2_RESET,          /* `value` is the error code */
    TL_HTTP2_GOAWAY,         /* `value` is the last stream that will be served */
    TL_HTTP2_WINDOW_UPDATE,  /* `value` is the increment */
    TL_HTTP2_INITIAL_WINDOW, /* `value` is the new setting */
    TL_HTTP2_MALFORMED,      /* it has lost its place */
};

#define TL_HTTP2_PREFACE "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"

/* Zeroed, it has lost its place. */
struct tl_http2 {
    /* Of the latest step. */
    uint32_t stream;
    uint32_t value;
    bool ends_stream;
    struct tl_header_block block;

    uint32_t left; /* of the frame's payload */
    uint8_t padding;
    uint8_t type;
    uint8_t flags;
    uint8_t state;
    uint8_t held_len;
    uint8_t held[9];
    bool in_block;
    bool is_promise; /* the block belongs to no request of the client's */
};

/* At the start of a connection, `preface_left` bytes before its first frame. */
void tl_http2_begin(struct tl_http2 *parser, size_t preface_left);

void tl_http2_lose_place(struct tl_http2 *parser);
bool tl_http2_has_place(const struct tl_http2 *parser);

/* Whether the input begins with frames, beyond reasonable doubt. */
bool tl_http2_looks_framed(const struct tl_input *input);

/* The stream that the input names if it begins with a HEADERS frame's header, or 0. That alone
 * is no proof, but a stream that is known to await its response is. */
uint32_t tl_http2_leading_stream(const struct tl_input *input);

/* Whether it begins with what a server sends first. */
bool tl_http2_looks_like_greeting(const struct tl_input *input);

/* Takes up again at a frame. Headers that refer to what was missed come out as partial. */
void tl_http2_resume(struct tl_http2 *parser);

/* Reads up to the next step. Call it until it returns TL_HTTP2_MORE, even on empty input.
 * Between BLOCK_BEGIN and BLOCK_END, a request's fields go to `head`, unless that is NULL. */
enum tl_http2_step tl_http2_parse(struct tl_http2 *parser, struct tl_input *input,
                                  struct tl_head *head);

/* Straight after BLOCK_END: writes the block's stand-in, with the head's fields as they now are. */
void tl_http2_keep_block(const struct tl_http2 *parser, struct tl_input *input,
                         const struct tl_head *head);

/* How many of the next bytes are certainly DATA, and stepping over no more than that. */
uint64_t tl_http2_data_ahead(const struct tl_http2 *parser);
void tl_http2_skip(struct tl_http2 *parser, uint64_t len);
