#include "trace/summary.h"

#include <errno.h>

#include "base/macros.h"
#include "trace/cause.h"

struct sample {
    int64_t ns;
    double weight;
};

static int compare_times(const void *left, const void *right)
{
    int64_t a = ((const struct sample *)left)->ns;
    int64_t b = ((const struct sample *)right)->ns;

    return (a > b) - (a < b);
}

static int64_t percentile(const struct sample *sorted, size_t count, double all, double percent)
{
    double so_far = sorted[0].weight;
    size_t i = 0;

    while (i + 1 < count && so_far * 100 < all * percent)
        so_far += sorted[++i].weight;
    return sorted[i].ns;
}

static struct tl_spread spread_of(struct sample *samples, size_t count)
{
    struct tl_spread spread = {0};

    if (count == 0)
        return spread;
    qsort(samples, count, sizeof *samples, compare_times);
    for (size_t i = 0; i < count; i++) {
        spread.count += samples[i].weight;
        spread.sum_ns += (double)samples[i].ns * samples[i].weight;
    }
    spread.p50_ns = percentile(samples, count, spread.count, 50);
    spread.p90_ns = percentile(samples, count, spread.count, 90);
    spread.p99_ns = percentile(samples, count, spread.count, 99);
    spread.max_ns = samples[count - 1].ns;
    return spread;
}

static struct tl_spread spread_of_phase(const struct tl_requests *requests, enum tl_phase phase,
                                        struct sample *samples)
{
    size_t count = 0;

    for (size_t i = 0; i < requests->count; i++) {
        const struct tl_request *request = requests->items[i];

        samples[count] =
            (struct sample){tl_budget_totals(&request->budget).phase_ns[phase], request->weight};
        count += samples[count].ns > 0;
    }
    return spread_of(samples, count);
}

static void rank_among_slowest(struct tl_summary *summary, const struct tl_request *request)
{
    for (size_t i = 0; i < summary->slowest_count; i++) {
        const struct tl_request *holder = summary->slowest[i];

        if (tl_request_total_ns(request) > tl_request_total_ns(holder)) {
            summary->slowest[i] = request;
            request = holder;
        }
    }
    if (summary->slowest_count < TL_SLOWEST_KEPT)
        summary->slowest[summary->slowest_count++] = request;
}

int tl_summarise(struct tl_summary *summary, const struct tl_requests *requests)
{
    TL_CLEANUP(tl_free) struct sample *samples = calloc(requests->count, sizeof *samples);

    if (!samples)
        return -ENOMEM;
    *summary = (struct tl_summary){0};
    for (size_t i = 0; i < requests->count; i++) {
        const struct tl_request *request = requests->items[i];

        samples[i] = (struct sample){tl_request_total_ns(request), request->weight};
        summary->causes[tl_budget_verdict(&request->budget).cause] += request->weight;
        for (enum tl_gap gap = 0; gap < TL_GAP_COUNT; gap++)
            summary->gaps[gap] += request->budget.gaps >> gap & 1 ? request->weight : 0;
        rank_among_slowest(summary, request);
    }
    summary->total = spread_of(samples, requests->count);
    summary->sampled = summary->total.count > (double)requests->count ? requests->count : 0;
    for (enum tl_phase phase = 0; phase < TL_PHASE_COUNT; phase++)
        summary->phases[phase] = spread_of_phase(requests, phase, samples);
    return 0;
}
