#include "base/utf8.h"

int32_t tl_utf8_next(struct tl_str *text)
{
    static const int32_t smallest[] = {0, 0x80, 0x800, 0x10000};
    uint8_t lead = (uint8_t)tl_str_take(text, 1).data[0];
    size_t extra = lead >= 0xf0 ? 3 : lead >= 0xe0 ? 2 : 1;
    int32_t point = lead & (0x3f >> extra);

    if (lead < 0x80)
        return lead;
    if (lead < 0xc0 || lead >= 0xf8 || text->len < extra)
        return -1;
    for (size_t i = 0; i < extra; i++) {
        if ((text->data[i] & 0xc0) != 0x80)
            return -1;
        point = point << 6 | (text->data[i] & 0x3f);
    }
    if (point < smallest[extra] || point > 0x10ffff || (point >= 0xd800 && point <= 0xdfff))
        return -1;
    tl_str_take(text, extra);
    return point;
}

static bool is_printable(int32_t point)
{
    bool control = point < 0x20 || (point >= 0x7f && point < 0xa0);
    bool direction = (point >= 0x2028 && point <= 0x202e) || (point >= 0x2066 && point <= 0x2069);

    return !control && !direction && point != 0xfffe && point != 0xffff;
}

/* East Asian scripts and emoji take two. In doubt it says too many, so that text still fits. */
static size_t columns_of(int32_t point)
{
    static const int32_t wide[][2] = {
        {0x1100, 0x115f}, {0x231a, 0x23f3}, {0x25fd, 0x27bf},   {0x2b1b, 0x2b55},
        {0x2e80, 0xd7a3}, {0xf900, 0xffe6}, {0x16fe0, 0x3fffd},
    };

    for (size_t i = 0; i < TL_COUNT(wide) && point >= wide[i][0]; i++) {
        if (point <= wide[i][1])
            return 2;
    }
    return 1;
}

size_t tl_utf8_add_printable(struct tl_buf *out, struct tl_str text, size_t limit)
{
    size_t columns = 0;

    while (text.len > 0 && columns < limit) {
        const char *start = text.data;
        int32_t point = tl_utf8_next(&text);
        size_t after = columns + columns_of(point);

        if (after + (text.len > 0) > limit) {
            tl_buf_add_text(out, "…");
            return columns + 1;
        }
        if (is_printable(point))
            tl_buf_add(out, start, (size_t)(text.data - start));
        else
            tl_buf_add_text(out, TL_UTF8_REPLACEMENT);
        columns = after;
    }
    return columns;
}
