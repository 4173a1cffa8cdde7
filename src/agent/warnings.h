/* What the counts say is wrong with the setup. */
#pragma once

#include <stdbool.h>

#include "agent/timeline/counts.h"

/* Those already given. Zero it to begin. */
struct tl_warnings {
    bool loss;
    bool shedding;
    bool unbound;
    bool traceparent;
};

/* Logs each warning the first time that the counts call for it. */
void tl_warn(struct tl_warnings *given, const struct tl_counts *counts);
