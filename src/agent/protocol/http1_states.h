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
enum tl_http1_step tl_http1_parse_head(struct tl_http1 *parser, struct tl_input *input,
                                       struct tl_head *head);

static inline bool http1_is_method_character(char c)
{
    return (c >= 'A' && c <= 'Z') || c == '-' || c == '_';
}
