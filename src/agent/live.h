/* The agent's main loop. */
#pragma once

#include "agent/options.h"

/* Traces the targets until SIGINT or SIGTERM. Logs any failure. */
int tl_trace_live(const struct tl_options *options);
