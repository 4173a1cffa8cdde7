#include "base/json.h"

#include <math.h>

#include "base/utf8.h"

static size_t count_plain_bytes(struct tl_str text)
{
    size_t count = 0;

    for (; count < text.len; count++) {
        uint8_t c = (uint8_t)text.data[count];

        if (c < 0x20 || c >= 0x7f || c == '"' || c == '\\')
            break;
    }
    return count;
}

static void add_special_character(struct tl_buf *out, struct tl_str *text)
{
    const char *start = text->data;
    int32_t point = tl_utf8_next(text);

    if (point < 0)
        tl_buf_add_text(out, TL_UTF8_REPLACEMENT);
    else if (point == '"' || point == '\\')
        tl_buf_printf(out, "\\%c", point);
    else if (point < 0xa0)
        tl_buf_printf(out, "\\u%04x", point);
    else
        tl_buf_add(out, start, (size_t)(text->data - start));
}

void tl_json_string(struct tl_buf *out, struct tl_str text)
{
    tl_buf_add_char(out, '"');
    while (text.len > 0) {
        tl_buf_add_str(out, tl_str_take(&text, count_plain_bytes(text)));
        if (text.len > 0)
            add_special_character(out, &text);
    }
    tl_buf_add_char(out, '"');
}

void tl_json_double(struct tl_buf *out, double value)
{
    if (isnan(value))
        tl_buf_add_text(out, "\"NaN\"");
    else if (isinf(value))
        tl_buf_add_text(out, value > 0 ? "\"Infinity\"" : "\"-Infinity\"");
    else
        tl_buf_printf(out, "%.17g", value);
}
