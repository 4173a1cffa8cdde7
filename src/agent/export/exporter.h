/* Somewhere for requests to go. Each kind embeds this as its first member. */
#pragma once

#include "agent/export/export.h"
#include "agent/timeline/counts.h"

struct tl_exporter {
    void (*add)(struct tl_exporter *exporter, const struct tl_export *export);

    /* Called many times a second, and once more with `last` set. Logs any failure since the
     * previous call, and returns it as a negative errno. */
    int (*flush)(struct tl_exporter *exporter, const struct tl_counts *counts, bool last);

    void (*free)(struct tl_exporter *exporter);
};

static inline void tl_exporter_free(struct tl_exporter **exporter)
{
    if (*exporter)
        (*exporter)->free(*exporter);
}

struct tl_file_options {
    const char *path;    /* "-" for stdout */
    const char *service; /* NULL: each server process's own name */
    const char *host;
    bool phase_spans;
};

/* Appends OTLP/JSON lines to a file. The options' strings must outlive it. Logs any failure. */
int tl_file_exporter_open(const struct tl_file_options *options, struct tl_exporter **out);

/* Shows each route's budget on stdout: redrawn each second on a terminal, and otherwise
 * printed each second in which there were requests. */
int tl_table_exporter_open(struct tl_exporter **out);
