/* What many requests have in common. */
#pragma once

#include "trace/requests.h"

#define TL_SLOWEST_KEPT 5

/* Percentiles are by nearest rank, so each is a time that some request really took. */
struct tl_spread {
    size_t count;
    int64_t p50_ns;
    int64_t p90_ns;
    int64_t p99_ns;
    int64_t max_ns;
    double sum_ns;
};

struct tl_summary {
    struct tl_spread total;
    struct tl_spread phases[TL_PHASE_COUNT]; /* each over the requests that had the phase */
    size_t causes[TL_CAUSE_COUNT];           /* how many requests each explains */
    size_t gaps[TL_GAP_COUNT];
    const struct tl_request *slowest[TL_SLOWEST_KEPT]; /* slowest first */
    size_t slowest_count;
};

/* There must be at least one request. Returns 0 or -ENOMEM. */
int tl_summarise(struct tl_summary *summary, const struct tl_requests *requests);
