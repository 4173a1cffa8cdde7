/* A live run, as two processes. This one keeps the probes on the targets, and never sees what
 * they copy. Its child, the reader, parses that without privileges. */
#pragma once

#include "agent/options.h"

/* Traces the targets until SIGINT or SIGTERM. Logs any failure. */
int tl_trace_live(const struct tl_options *options);
