#include "cli/input.h"

#include <errno.h>

#include "base/log.h"
#include "base/utf8.h"

static int read_file(const char *path, const struct tl_span_sink *sink)
{
    TL_CLEANUP(tl_buf_free) struct tl_buf name = {0};

    /* A name that came from a wildcard is no more to be trusted than the content. */
    tl_utf8_add_printable(&name, tl_str_of(path), SIZE_MAX);
    tl_buf_add_char(&name, '\0');
    if (name.failed)
        return tl_fail(-ENOMEM, "out of memory.");

    TL_CLEANUP(tl_close_file) FILE *file = fopen(path, "re");
    int err = errno;

    if (!file)
        return tl_fail(-err, "cannot open %s: %s.\n  %s", name.data, strerror(err),
                       err == EACCES ? "The agent runs as root: have root make its output readable."
                                     : "Name a file that throughline-agent wrote with --output.");
    return tl_read_spans(file, name.data, sink);
}

int tl_read_files(char *const *paths, size_t count, const struct tl_span_sink *sink)
{
    int first_err = 0;

    for (size_t i = 0; i < count; i++) {
        int err = strcmp(paths[i], "-") == 0 ? tl_read_spans(stdin, "stdin", sink)
                                             : read_file(paths[i], sink);

        first_err = first_err ? first_err : err;
    }
    return first_err;
}
