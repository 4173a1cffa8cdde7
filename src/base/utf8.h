/* Reading text that may not be valid UTF-8. */
#pragma once

#include "base/buf.h"

#define TL_UTF8_REPLACEMENT "\xef\xbf\xbd"

/* Removes one character from non-empty text and returns its code point.
 * Where the text is not valid UTF-8, removes one byte and returns -1. */
int32_t tl_utf8_next(struct tl_str *text);

/* Appends text that cannot steer a terminal: invalid bytes, control codes and
 * direction overrides become U+FFFD. Text wider than `limit` columns ends in an ellipsis.
 * Returns the columns appended. */
size_t tl_utf8_add_printable(struct tl_buf *out, struct tl_str text, size_t limit);
