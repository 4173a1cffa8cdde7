/* JSON values, written straight into a buffer. The caller writes the punctuation. */
#pragma once

#include "base/buf.h"

/* Quotes and escapes. Bytes that are not UTF-8 become U+FFFD. */
void tl_json_string(struct tl_buf *out, struct tl_str text);

/* Reads back exactly. JSON has no infinity or NaN: they become the strings that protobuf uses. */
void tl_json_double(struct tl_buf *out, double value);

/* Writes the comma before a member or an element, unless it is the first in its brackets. */
static inline void tl_json_separate(struct tl_buf *out)
{
    if (out->len > 0 && out->data[out->len - 1] != '[' && out->data[out->len - 1] != '{')
        tl_buf_add_char(out, ',');
}
