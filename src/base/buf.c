#include "base/buf.h"

#include <errno.h>
#include <stdarg.h>

#define FIRST_CAPACITY 128

void tl_buf_free(struct tl_buf *buf)
{
    free(buf->data);
    *buf = (struct tl_buf){0};
}

bool tl_buf_grow(struct tl_buf *buf, size_t extra)
{
    size_t capacity = buf->capacity ? buf->capacity : FIRST_CAPACITY;
    char *data = NULL;

    if (!buf->failed && extra <= SIZE_MAX / 2 - buf->len) {
        while (capacity < buf->len + extra)
            capacity *= 2;
        data = realloc(buf->data, capacity);
    }
    if (!data) {
        buf->failed = true;
        return false;
    }
    buf->data = data;
    buf->capacity = capacity;
    return true;
}

void tl_buf_add_int(struct tl_buf *buf, int64_t value)
{
    char digits[sizeof "-9223372036854775808"];
    char *end = digits + sizeof digits;
    char *start = end;
    uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;

    /* Two digits for each 64-bit division, which is the slow step. */
    for (; rest >= 100; rest /= 100) {
        unsigned pair = (unsigned)(rest % 100);

        *--start = (char)('0' + pair % 10);
        *--start = (char)('0' + pair / 10);
    }
    *--start = (char)('0' + rest % 10);
    if (rest >= 10)
        *--start = (char)('0' + rest / 10);
    if (value < 0)
        *--start = '-';
    tl_buf_add(buf, start, (size_t)(end - start));
}

void tl_buf_printf(struct tl_buf *buf, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    int len = vsnprintf(NULL, 0, format, args);
    va_end(args);
    if (len < 0 || !tl_buf_reserve(buf, (size_t)len + 1)) {
        buf->failed = true;
        return;
    }

    va_start(args, format);
    vsnprintf(buf->data + buf->len, (size_t)len + 1, format, args);
    va_end(args);
    buf->len += (size_t)len;
}

int tl_buf_flush(struct tl_buf *buf, int fd)
{
    struct tl_str rest = tl_buf_str(buf);
    int err = buf->failed ? -ENOMEM : 0;

    while (!err && rest.len > 0) {
        ssize_t written = write(fd, rest.data, rest.len);

        if (written >= 0)
            tl_str_take(&rest, (size_t)written);
        else if (errno != EINTR)
            err = -errno;
    }
    tl_buf_clear(buf);
    return err;
}
