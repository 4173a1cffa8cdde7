/* A file that is being read: its bytes, where its spans go, and what has been wrong with it. */
#pragma once

#include "base/buf.h"
#include "formats/reader.h"

#define TL_MAX_DOCUMENT_MB 256

struct tl_source {
    FILE *file;
    const char *name;
    const struct tl_span_sink *sink;
    struct tl_buf window;
    struct tl_str unread; /* the end of `window`; a reader takes from its front */
    bool ended;           /* nothing follows `unread` */
    size_t line;          /* where the document in hand begins, from 1 */
    size_t spans;         /* that the sink has taken */
    size_t faults;
};

void tl_source_free(struct tl_source *source);

/* Lengthens `unread`, which may move, or sets `ended`.
 * Returns -EFBIG if it is already longer than TL_MAX_DOCUMENT_MB. */
int tl_source_fill(struct tl_source *source);

/* Reports something that had to be skipped. The message may quote the file.
 * Only the first few faults are logged. */
void tl_source_fault(struct tl_source *source, size_t line, const char *format, ...)
    TL_PRINTF(3, 4);

/* Logs what the faults came to, and returns -EBADMSG. */
int tl_source_close_faults(const struct tl_source *source);

/* Logs an error that ended the reading, and returns it. */
int tl_source_fail(const struct tl_source *source, int err);
