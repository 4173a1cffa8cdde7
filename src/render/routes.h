/* Requests merged by method and path. */
#pragma once

#include "trace/requests.h"

#define TL_MAX_ROUTES 64

/* Sums are doubles because a file may claim more time than 64 bits hold. */
struct tl_route {
    struct tl_str method;
    struct tl_str path;
    size_t paths;    /* distinct pairs of method and path in it */
    double requests; /* by their weights, as are the sums */
    double total_ns;
    double phase_ns[TL_PHASE_COUNT];
};

struct tl_routes {
    struct tl_route all;
    struct tl_route named[TL_MAX_ROUTES]; /* those that took the most time, the longest first */
    size_t count;
    struct tl_route others;
};

/* A route with less than `least_share` of all time is one of the others. There must be at least
 * one request, and the routes borrow its strings. Returns 0 or -ENOMEM. */
int tl_routes_merge(struct tl_routes *routes, const struct tl_requests *requests,
                    double least_share);
