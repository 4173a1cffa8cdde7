#include "agent/export/export.h"

#define RANDOM_BYTES 7

struct tl_export tl_export_of(const struct tl_served *request, struct tl_random *ids)
{
    struct tl_export export = {request, .context.flags = TL_FLAGS_SAMPLED, .weight = 1};
    struct tl_trace_id *trace_id = &export.context.trace_id;

    tl_random_id(ids, export.span_id.bytes, sizeof export.span_id);
    if (!request->head ||
        !tl_traceparent_parse(tl_head_get(request->head, TL_FIELD_TRACEPARENT), &export.context))
        tl_random_id(ids, trace_id->bytes, sizeof *trace_id);
    return export;
}

bool tl_export_sample(struct tl_export *export, double rate, int64_t keep_slower_ns)
{
    const struct tl_trace_id *id = &export->context.trace_id;
    const uint64_t range = UINT64_C(1) << 8 * RANDOM_BYTES;
    uint64_t randomness = 0;

    if (rate >= 1 || tl_served_failed(export->request) ||
        tl_budget_totals(&export->request->budget).total_ns > keep_slower_ns)
        return true;
    for (size_t i = sizeof *id - RANDOM_BYTES; i < sizeof *id; i++)
        randomness = randomness << 8 | id->bytes[i];
    if (randomness < range - (uint64_t)(rate * (double)range))
        return false;
    export->weight = 1 / rate;
    return true;
}
