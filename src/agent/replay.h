/* A run from a recording, which may come from anyone. */
#pragma once

#include "agent/options.h"

/* Opens the files, confines the process as a live run's reader is, and replays the whole
 * recording. Logs any failure. */
int tl_trace_recording(const struct tl_options *options);
