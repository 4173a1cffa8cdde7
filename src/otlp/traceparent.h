/* The W3C Trace Context header. */
#pragma once

#include "otlp/span.h"

struct tl_traceparent {
    struct tl_trace_id trace_id;
    struct tl_span_id parent_id;
    uint8_t flags;
};

/* Takes the header's value, with any whitespace around it. Leaves `out` alone if it is invalid.
 * A later version is read by the layout of version 00, as the specification asks. */
bool tl_traceparent_parse(struct tl_str value, struct tl_traceparent *out);
