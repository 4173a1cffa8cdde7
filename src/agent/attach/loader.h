/* Loads the programs for the best hooks that work. One that fails gives way to the next best. */
#pragma once

#include "agent/attach/hooks.h"

struct probes; /* the skeleton */

struct tl_loaded {
    struct probes *skeleton;
    unsigned conditions;
    tl_hook_set hooks;
};

/* Attaches the tracepoints and kprobes too. Logs any failure, with its likely cause. */
int tl_load(const struct tl_probe_options *options, struct tl_loaded *out);
