#include "agent/timeline/flow_control.h"

#define DEFAULT_WINDOW 65535

void tl_flow_begin(struct tl_flow_control *flow)
{
    *flow = (struct tl_flow_control){DEFAULT_WINDOW, DEFAULT_WINDOW, .known = true};
}

void tl_flow_forget(struct tl_flow_control *flow, struct tl_exchange_list *open)
{
    for (struct tl_exchange *exchange = open->first; flow->known && exchange;
         exchange = exchange->next)
        exchange->blocked_since_ns = 0;
    flow->known = false;
}

void tl_flow_release(struct tl_exchange *exchange, int64_t now_ns)
{
    if (exchange->blocked_since_ns && now_ns > exchange->blocked_since_ns) {
        tl_waits_add(&exchange->waits,
                     tl_measured(TL_PHASE_RESPONSE_TRANSIT, exchange->blocked_since_ns, now_ns));
        exchange->blocked_ns += now_ns - exchange->blocked_since_ns;
    }
    exchange->blocked_since_ns = 0;
}

static void review(const struct tl_flow_control *flow, struct tl_exchange *exchange, int64_t now_ns)
{
    if (!flow->known || !exchange->status || (flow->window > 0 && exchange->window > 0))
        tl_flow_release(exchange, now_ns);
    else if (!exchange->blocked_since_ns)
        exchange->blocked_since_ns = now_ns;
}

static void review_all(const struct tl_flow_control *flow, struct tl_exchange_list *open,
                       int64_t now_ns)
{
    for (struct tl_exchange *exchange = open->first; exchange; exchange = exchange->next)
        review(flow, exchange, now_ns);
}

void tl_flow_note_sent(struct tl_flow_control *flow, struct tl_exchange_list *open,
                       struct tl_exchange *exchange, int64_t now_ns)
{
    bool used_up = flow->window <= 0;

    if (used_up != flow->used_up)
        review_all(flow, open, now_ns);
    else if (exchange)
        review(flow, exchange, now_ns);
    flow->used_up = used_up;
}

void tl_flow_spend(struct tl_flow_control *flow, struct tl_exchange *exchange, uint32_t bytes)
{
    flow->window -= bytes;
    if (exchange)
        exchange->window -= bytes;
}

void tl_flow_give(struct tl_flow_control *flow, struct tl_exchange_list *open,
                  struct tl_exchange *exchange, uint32_t bytes, int64_t now_ns)
{
    int64_t *window = exchange ? &exchange->window : &flow->window;

    *window = tl_min(*window + bytes, INT32_MAX);
    tl_flow_note_sent(flow, open, exchange, now_ns);
}

void tl_flow_set_initial(struct tl_flow_control *flow, struct tl_exchange_list *open,
                         uint32_t bytes, int64_t now_ns)
{
    for (struct tl_exchange *exchange = open->first; exchange; exchange = exchange->next)
        exchange->window += bytes - flow->initial_window;
    flow->initial_window = bytes;
    review_all(flow, open, now_ns);
}
