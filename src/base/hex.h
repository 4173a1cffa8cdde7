/* Bytes as hexadecimal digits. */
#pragma once

#include "base/buf.h"

/* The value of a digit in either case, or -1. */
int tl_hex_digit(char c);

/* Returns false unless `text` is exactly 2 * len digits. */
bool tl_hex_decode(struct tl_str text, uint8_t *bytes, size_t len);

/* Appends lower-case digits. */
void tl_hex_encode(struct tl_buf *out, const uint8_t *bytes, size_t len);
