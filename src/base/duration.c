#include "base/duration.h"

#include <stdio.h>

#include "base/clock.h"

struct tl_duration_text tl_duration(int64_t ns)
{
    struct tl_duration_text out;
    double ms = (double)ns / TL_MS;

    if (ms >= 9999.5)
        snprintf(out.text, sizeof out.text, "%.1f s", ms / 1000);
    else
        snprintf(out.text, sizeof out.text, "%.*f ms", ms >= 9.95 ? 0 : ms >= 0.995 ? 1 : 2, ms);
    return out;
}
