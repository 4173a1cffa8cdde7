/* OTLP/JSON export requests, into the span model. Unknown fields are ignored. */
#pragma once

#include <jansson.h>

#include "formats/source.h"

enum tl_signal {
    TL_SIGNAL_TRACES = 1,
    TL_SIGNAL_METRICS = 2,
    TL_SIGNAL_LOGS = 4,
};

/* The set of signals that a document exports: none if it is not OTLP. */
unsigned tl_otlp_json_signals(const json_t *document);

/* Gives each sound span to the source's sink, and reports the others as faults. */
int tl_otlp_json_read(struct tl_source *source, const json_t *document);
