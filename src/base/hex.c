#include "base/hex.h"

int tl_hex_digit(char c)
{
    /* One more than the value, so that the rest of the table means "no digit". */
    static const uint8_t values[256] = {
        ['0'] = 1,  ['1'] = 2,  ['2'] = 3,  ['3'] = 4,  ['4'] = 5,  ['5'] = 6,
        ['6'] = 7,  ['7'] = 8,  ['8'] = 9,  ['9'] = 10, ['a'] = 11, ['b'] = 12,
        ['c'] = 13, ['d'] = 14, ['e'] = 15, ['f'] = 16, ['A'] = 11, ['B'] = 12,
        ['C'] = 13, ['D'] = 14, ['E'] = 15, ['F'] = 16,
    };

    return values[(uint8_t)c] - 1;
}

bool tl_hex_decode(struct tl_str text, uint8_t *bytes, size_t len)
{
    if (text.len != 2 * len)
        return false;
    for (size_t i = 0; i < len; i++) {
        int high = tl_hex_digit(text.data[2 * i]);
        int low = tl_hex_digit(text.data[2 * i + 1]);

        if (high < 0 || low < 0)
            return false;
        bytes[i] = (uint8_t)(high << 4 | low);
    }
    return true;
}

void tl_hex_encode(struct tl_buf *out, const uint8_t *bytes, size_t len)
{
    static const char digits[] = "0123456789abcdef";

    if (!tl_buf_reserve(out, 2 * len))
        return;
    for (size_t i = 0; i < len; i++) {
        out->data[out->len + 2 * i] = digits[bytes[i] >> 4];
        out->data[out->len + 2 * i + 1] = digits[bytes[i] & 0xf];
    }
    out->len += 2 * len;
}
