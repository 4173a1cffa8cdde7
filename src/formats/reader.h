/* Reads spans from a file, whose format is found from its content.
 *
 * Memory follows the largest JSON document in the file, so JSON lines may be of any length. */
#pragma once

#include <stdio.h>

#include "otlp/span.h"

struct tl_span_sink {
    /* The span is valid during the call only. Returning -EINVAL, with `fault` set to a few words,
     * has the span reported as damaged. Any other error ends the reading. */
    int (*take)(void *context, const struct tl_otlp_span *span, const char **fault);
    void *context;
};

/* Returns 0 if the file is a trace and all of it was read. Otherwise it has logged, under `name`,
 * what was wrong and where, and the sink has still had every span that could be read. */
int tl_read_spans(FILE *file, const char *name, const struct tl_span_sink *sink);
