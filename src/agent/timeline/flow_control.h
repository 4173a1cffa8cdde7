/* The windows that an HTTP/2 client gives the server, and the time for which they hold up
 * responses. A response is held up while it has begun, has not ended, and either its own window
 * or the connection's is used up. */
#pragma once

#include "agent/timeline/exchange.h"

/* Zeroed, the windows are unknown, and nothing counts as held up. */
struct tl_flow_control {
    int64_t window;
    int64_t initial_window; /* of each stream */
    bool known;
    bool used_up; /* the connection's window, as of the last frame sent whole */
};

/* At the start of a connection. */
void tl_flow_begin(struct tl_flow_control *flow);
void tl_flow_forget(struct tl_flow_control *flow, struct tl_exchange_list *open);

/* In these, `exchange` is NULL for the connection alone. */
void tl_flow_spend(struct tl_flow_control *flow, struct tl_exchange *exchange, uint32_t bytes);
void tl_flow_note_sent(struct tl_flow_control *flow, struct tl_exchange_list *open,
                       struct tl_exchange *exchange, int64_t now_ns);
void tl_flow_give(struct tl_flow_control *flow, struct tl_exchange_list *open,
                  struct tl_exchange *exchange, uint32_t bytes, int64_t now_ns);

void tl_flow_set_initial(struct tl_flow_control *flow, struct tl_exchange_list *open,
                         uint32_t bytes, int64_t now_ns);

/* Ends the exchange's wait, if it has one. */
void tl_flow_release(struct tl_exchange *exchange, int64_t now_ns);
