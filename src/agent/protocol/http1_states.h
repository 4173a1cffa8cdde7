/* What the two halves of the HTTP/1 parser share. */
#pragma once

#include "agent/protocol/http1.h"

enum http1_state {
    BETWEEN_MESSAGES,
    /* http1_head.c */
    IN_METHOD,
    AT_TARGET,
    IN_AUTHORITY,
    IN_PATH,
    IN_QUERY,
    IN_VERSION,
    IN_STATUS_LINE,
    IN_NAME,
    AT_VALUE,
    IN_VALUE,
    /* http1.c */
    IN_BODY,
    UNTIL_CLOSE,
    IN_CHUNK_SIZE,
    IN_CHUNK_EXTENSION,
    IN_CHUNK,
    AFTER_CHUNK,
    IN_TRAILER,
};

/* Reads some of non-empty input. TL_HTTP1_MORE here means only that no step was reached. */
enum tl_http1_step tl_http1_parse_head(struct tl_http1 *parser, struct tl_http1_input *input,
                                       struct tl_head *head);

/* Lets part of the input through to the blanked copy. */
static inline struct tl_str http1_keep(const struct tl_http1_input *input, struct tl_str part)
{
    if (input->blanked && part.len > 0)
        memcpy(input->blanked + (part.data - input->start), part.data, part.len);
    return part;
}

static inline char http1_keep_byte(struct tl_http1_input *input)
{
    return http1_keep(input, tl_str_take(&input->rest, 1)).data[0];
}
