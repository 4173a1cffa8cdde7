/* The parts of a request's head that may leave the agent. Nothing else of it is ever kept. */
#pragma once

#include "base/buf.h"

enum tl_field {
    TL_FIELD_METHOD,
    TL_FIELD_PATH, /* without its query */
    TL_FIELD_HOST,
    TL_FIELD_USER_AGENT,
    TL_FIELD_TRACEPARENT,
    TL_FIELD_TRACESTATE,
    TL_FIELD_REQUEST_ID,
    TL_FIELD_COUNT,
};

/* A zeroed head is empty. It holds a few kilobytes at most, whatever the request's size. */
struct tl_head {
    struct tl_buf text;
    struct tl_head_field {
        uint16_t at;
        uint16_t len;
        bool present;
        bool spoiled; /* it would mislead, so it reads as empty */
    } fields[TL_FIELD_COUNT];
};

void tl_head_free(struct tl_head *head);

/* Begins a field, or a repeat of it. Returns false if its value is not wanted. */
bool tl_head_begin(struct tl_head *head, enum tl_field field);

/* Adds to the field last begun. A value that grows too long is cut, or spoiled if it is a key. */
void tl_head_append(struct tl_head *head, enum tl_field field, struct tl_str fragment);

/* Trimmed of whitespace. Empty if the request had none. */
struct tl_str tl_head_get(const struct tl_head *head, enum tl_field field);
