/* What is known of the network path to one client, and what has gone wrong on it. */
#pragma once

#include "agent/timeline/waits.h"

struct tl_mishaps {
    uint32_t retransmits;
    uint32_t closed_windows;
};

struct tl_path {
    int64_t min_rtt_ns; /* 0 until the kernel has a sample */
    int64_t mss;
    struct tl_waits losses;
    struct tl_mishaps mishaps;
};

/* A client's action is dated this long before its packet arrives. */
static inline int64_t tl_one_way_ns(const struct tl_path *path)
{
    return path->min_rtt_ns / 2;
}
