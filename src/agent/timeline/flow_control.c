#include "agent/timeline/flow_control.h"

#define DEFAULT_WINDOW 65535

void tl_flow_begin(struct tl_flow_control *flow, bool of_requests)
{
    *flow = (struct tl_flow_control){DEFAULT_WINDOW, DEFAULT_WINDOW, of_requests, .known = true};
}

void tl_flow_forget(struct tl_flow_control *flow, struct tl_exchange_list *open)
{
    for (struct tl_exchange *at = open->first; flow->known && at; at = at->next)
        at->windows[flow->of_requests].used_up_ns = 0;
    flow->known = false;
}

static void change_window(struct tl_flow_control *flow, int64_t bytes)
{
    flow->needs_review |= (flow->window > 0) != (flow->window + bytes > 0);
    flow->window = tl_min(flow->window + bytes, INT32_MAX);
}

void tl_flow_spend(struct tl_flow_control *flow, struct tl_exchange *exchange, uint32_t bytes)
{
    change_window(flow, -(int64_t)bytes);
    if (exchange)
        exchange->windows[flow->of_requests].credit -= bytes;
}

void tl_flow_give(struct tl_flow_control *flow, struct tl_exchange *exchange, uint32_t bytes)
{
    if (exchange) {
        int64_t *credit = &exchange->windows[flow->of_requests].credit;

        *credit = tl_min(*credit + bytes, INT32_MAX);
    } else {
        change_window(flow, bytes);
    }
}

void tl_flow_set_initial(struct tl_flow_control *flow, uint32_t bytes)
{
    flow->initial_window = bytes;
    flow->needs_review = true;
}

static void end_wait(struct tl_exchange *exchange, bool of_request, int64_t now_ns)
{
    int64_t since_ns = exchange->windows[of_request].used_up_ns;

    if (since_ns && now_ns > since_ns) {
        tl_waits_add(&exchange->waits,
                     tl_measured(of_request ? TL_PHASE_SOCKET_QUEUE : TL_PHASE_RESPONSE_TRANSIT,
                                 since_ns, now_ns));
        exchange->blocked_ns += of_request ? 0 : now_ns - since_ns;
    }
    exchange->windows[of_request].used_up_ns = 0;
}

void tl_flow_release(struct tl_exchange *exchange, int64_t now_ns)
{
    end_wait(exchange, false, now_ns);
    end_wait(exchange, true, now_ns);
}

void tl_flow_review(const struct tl_flow_control *flow, struct tl_exchange *exchange,
                    int64_t now_ns)
{
    struct tl_stream_window *window = &exchange->windows[flow->of_requests];
    bool under_way = flow->of_requests ? !exchange->has_request : exchange->status != 0;

    if (!flow->known || !under_way ||
        (flow->window > 0 && flow->initial_window + window->credit > 0))
        end_wait(exchange, flow->of_requests, now_ns);
    else if (!window->used_up_ns)
        window->used_up_ns = now_ns;
}

void tl_flow_review_all(struct tl_flow_control *flow, struct tl_exchange_list *open, int64_t now_ns)
{
    for (struct tl_exchange *at = open->first; flow->needs_review && at; at = at->next)
        tl_flow_review(flow, at, now_ns);
    flow->needs_review = false;
}
