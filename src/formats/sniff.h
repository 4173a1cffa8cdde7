/* Tells from a file's first bytes whether it is worth reading. */
#pragma once

#include "base/str.h"

#define TL_UTF8_BOM "\xef\xbb\xbf"
#define TL_HOW_TO_GET_A_TRACE                                                                      \
    "To get a trace in OTLP/JSON: throughline-agent --port PORT --output spans.jsonl"

struct tl_refusal {
    const char *what; /* completes "the file is …" */
    const char *way_out;
};

/* Returns NULL if the file may be JSON, even with a damaged beginning. */
const struct tl_refusal *tl_sniff(struct tl_str head);
