/* Messages for the person at the terminal: on stderr, after the program's name. */
#pragma once

#include "base/macros.h"

/* Adds the final newline. A message's second line, indented, gives the way out. */
void tl_log(const char *format, ...) TL_PRINTF(1, 2);

/* Logs, and yields err: `return tl_fail(-ENOENT, "no such file: %s", path);`
 * err is evaluated first, so it may be -errno. */
#define tl_fail(err, ...)                                                                          \
    ({                                                                                             \
        int tl_fail_err = (err);                                                                   \
        tl_log(__VA_ARGS__);                                                                       \
        tl_fail_err;                                                                               \
    })
