/* HTTP/2's windows in one direction, and the time for which they hold up a body: while it has
 * begun, has not ended, and either its stream's window or the connection's is used up.
 * A response that is held up is in transit. A request is waiting for the server to take it. */
#pragma once

#include "agent/timeline/exchange.h"

/* Zeroed, the windows are unknown, and nothing counts as held up. */
struct tl_flow_control {
    int64_t window;
    int64_t initial_window; /* of each stream */
    bool of_requests;
    bool known;
    bool needs_review; /* something has changed for every stream */
};

/* At the start of a connection. */
void tl_flow_begin(struct tl_flow_control *flow, bool of_requests);
void tl_flow_forget(struct tl_flow_control *flow, struct tl_exchange_list *open);

/* In these two, `exchange` may be NULL. Credit for the connection is no stream's. */
void tl_flow_spend(struct tl_flow_control *flow, struct tl_exchange *exchange, uint32_t bytes);
void tl_flow_give(struct tl_flow_control *flow, struct tl_exchange *exchange, uint32_t bytes);
void tl_flow_set_initial(struct tl_flow_control *flow, uint32_t bytes);

/* Begins or ends one stream's wait, or every stream's if there has been cause. */
void tl_flow_review(const struct tl_flow_control *flow, struct tl_exchange *exchange,
                    int64_t now_ns);
void tl_flow_review_all(struct tl_flow_control *flow, struct tl_exchange_list *open,
                        int64_t now_ns);

/* Ends the exchange's waits in both directions. */
void tl_flow_release(struct tl_exchange *exchange, int64_t now_ns);
