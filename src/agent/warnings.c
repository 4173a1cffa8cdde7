#include "agent/warnings.h"

#include <inttypes.h>

#include "base/log.h"

/* Fewer could be the health checks that come before the first real request. */
#define LEAST_REQUESTS_TO_JUDGE 100

static bool is_first(bool *given, bool due)
{
    bool first = due && !*given;

    *given = *given || due;
    return first;
}

void tl_warn(struct tl_warnings *given, const struct tl_counts *counts)
{
    uint64_t requests = counts->spans + counts->requests_sampled_out;

    if (is_first(&given->loss, counts->events_lost > 0))
        tl_log("warning: the ring was full and events were lost, so some requests are missing or "
               "marked.\n  Give the agent more CPU, or a larger --ring-size.");
    if (is_first(&given->shedding, counts->connections_shed > 0))
        tl_log("warning: the agent fell behind, and has shed %" PRIu64 " connection%s so far. "
               "connections_shed keeps the count.\n"
               "  Give the agent more CPU, or a larger --ring-size.",
               counts->connections_shed, counts->connections_shed == 1 ? "" : "s");
    if (is_first(&given->unbound, counts->calls_unbound > 0))
        tl_log("warning: some plaintext could not be tied to a socket, so its requests may be "
               "missing. calls_unbound keeps the count.\n"
               "  To see how the server is read: throughline-agent doctor");
    if (is_first(&given->traceparent,
                 requests >= LEAST_REQUESTS_TO_JUDGE && counts->requests_with_traceparent == 0))
        tl_log(
            "warning: none of the first %" PRIu64 " requests had a traceparent header, so no "
            "span will join a client's trace.\n"
            "  If the clients send it, a gateway or CDN is stripping it: allow the header there.",
            requests);
}
