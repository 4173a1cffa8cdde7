/* Durations as people read them. */
#pragma once

#include <stdint.h>

struct tl_duration_text {
    char text[24];
};

/* About three figures: "0.04 ms", "2.5 ms", "812 ms", "12.3 s".
 * Returned by value, so that `tl_duration(ns).text` can be an argument to printf. */
struct tl_duration_text tl_duration(int64_t ns);
