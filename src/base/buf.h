/* A growing run of bytes. A zeroed one is empty.
 *
 * If memory runs out, `failed` is set and stays set until the buffer is cleared,
 * so a writer appends freely and checks once at the end. */
#pragma once

#include "base/macros.h"
#include "base/str.h"

struct tl_buf {
    char *data;
    size_t len;
    size_t capacity;
    bool failed;
};

void tl_buf_free(struct tl_buf *buf);

/* Makes room for `extra` more bytes. Returns false, and sets `failed`, if it cannot. */
bool tl_buf_grow(struct tl_buf *buf, size_t extra);

static inline bool tl_buf_reserve(struct tl_buf *buf, size_t extra)
{
    return buf->capacity - buf->len >= extra || tl_buf_grow(buf, extra);
}

static inline void tl_buf_add(struct tl_buf *buf, const void *bytes, size_t len)
{
    if (len > 0 && tl_buf_reserve(buf, len)) {
        memcpy(buf->data + buf->len, bytes, len);
        buf->len += len;
    }
}

static inline void tl_buf_add_str(struct tl_buf *buf, struct tl_str text)
{
    tl_buf_add(buf, text.data, text.len);
}

static inline void tl_buf_add_text(struct tl_buf *buf, const char *text)
{
    tl_buf_add(buf, text, strlen(text));
}

static inline void tl_buf_add_char(struct tl_buf *buf, char c)
{
    tl_buf_add(buf, &c, 1);
}

void tl_buf_add_int(struct tl_buf *buf, int64_t value);
void tl_buf_printf(struct tl_buf *buf, const char *format, ...) TL_PRINTF(2, 3);

/* Keeps the memory. */
static inline void tl_buf_clear(struct tl_buf *buf)
{
    buf->len = 0;
    buf->failed = false;
}

/* Valid until the next append. */
static inline struct tl_str tl_buf_str(const struct tl_buf *buf)
{
    return (struct tl_str){buf->data, buf->len};
}

/* Writes everything to a descriptor and clears the buffer. Returns -ENOMEM if it had failed. */
int tl_buf_flush(struct tl_buf *buf, int fd);
