/* What the agent says about how to call it. */
#pragma once

#include <errno.h>

#include "base/log.h"

extern const char tl_help[];

/* Logs, points to --help, and yields -EINVAL. */
#define tl_usage_error(format, ...)                                                                \
    tl_fail(-EINVAL, format "\n  See: throughline-agent --help", ##__VA_ARGS__)
