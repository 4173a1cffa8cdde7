#include "formats/source.h"

#include <errno.h>
#include <stdarg.h>

#include "base/log.h"
#include "base/utf8.h"

#define BLOCK_SIZE (64 * 1024)
#define FAULTS_LOGGED 10

void tl_source_free(struct tl_source *source)
{
    tl_buf_free(&source->window);
}

int tl_source_fill(struct tl_source *source)
{
    struct tl_buf *window = &source->window;

    if (source->unread.len > (size_t)TL_MAX_DOCUMENT_MB << 20)
        return -EFBIG;
    if (source->unread.len < window->len)
        memmove(window->data, source->unread.data, source->unread.len);
    window->len = source->unread.len;
    if (!tl_buf_reserve(window, BLOCK_SIZE))
        return -ENOMEM;

    size_t count = fread(window->data + window->len, 1, BLOCK_SIZE, source->file);

    window->len += count;
    source->unread = tl_buf_str(window);
    source->ended = count < BLOCK_SIZE;
    return ferror(source->file) ? -errno : 0;
}

void tl_source_fault(struct tl_source *source, size_t line, const char *format, ...)
{
    TL_CLEANUP(tl_buf_free) struct tl_buf printable = {0};
    char message[256];
    va_list args;

    if (++source->faults > FAULTS_LOGGED)
        return;
    va_start(args, format);
    vsnprintf(message, sizeof message, format, args);
    va_end(args);
    tl_utf8_add_printable(&printable, tl_str_of(message), SIZE_MAX);
    tl_log("%s:%zu: %.*s", source->name, line, (int)printable.len, printable.data);
}

int tl_source_close_faults(const struct tl_source *source)
{
    return tl_fail(
        -EBADMSG,
        "%s is damaged in %zu place%s%s; %zu span%s could be read.\n"
        "  If it is still being written, try again. Otherwise mend or delete those lines.",
        source->name, source->faults, source->faults == 1 ? "" : "s",
        source->faults > FAULTS_LOGGED ? ", not all listed" : "", source->spans,
        source->spans == 1 ? "" : "s");
}

int tl_source_fail(const struct tl_source *source, int err)
{
    if (err == -EFBIG)
        return tl_fail(err,
                       "%s:%zu: this JSON document is over the limit of %d MB.\n"
                       "  Write it as JSON lines, with fewer spans in each.",
                       source->name, source->line, TL_MAX_DOCUMENT_MB);
    if (err == -EISDIR)
        return tl_fail(err, "%s is a folder.\n  Name the files in it, such as %s/*.jsonl",
                       source->name, source->name);
    return tl_fail(err, "cannot read %s: %s.", source->name, strerror(-err));
}
