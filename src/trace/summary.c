#include "trace/summary.h"

#include <errno.h>

#include "base/macros.h"
#include "trace/cause.h"

static int compare_times(const void *left, const void *right)
{
    int64_t a = *(const int64_t *)left;
    int64_t b = *(const int64_t *)right;

    return (a > b) - (a < b);
}

static int64_t percentile(const int64_t *sorted, size_t count, size_t percent)
{
    return sorted[(count * percent + 99) / 100 - 1];
}

static struct tl_spread spread_of(int64_t *times_ns, size_t count)
{
    struct tl_spread spread = {.count = count};

    if (count == 0)
        return spread;
    qsort(times_ns, count, sizeof *times_ns, compare_times);
    spread.p50_ns = percentile(times_ns, count, 50);
    spread.p90_ns = percentile(times_ns, count, 90);
    spread.p99_ns = percentile(times_ns, count, 99);
    spread.max_ns = times_ns[count - 1];
    for (size_t i = 0; i < count; i++)
        spread.sum_ns += (double)times_ns[i];
    return spread;
}

static struct tl_spread spread_of_phase(const struct tl_requests *requests, enum tl_phase phase,
                                        int64_t *times_ns)
{
    size_t count = 0;

    for (size_t i = 0; i < requests->count; i++) {
        times_ns[count] = tl_budget_totals(&requests->items[i]->budget).phase_ns[phase];
        count += times_ns[count] > 0;
    }
    return spread_of(times_ns, count);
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
    TL_CLEANUP(tl_free) int64_t *times_ns = calloc(requests->count, sizeof *times_ns);

    if (!times_ns)
        return -ENOMEM;
    *summary = (struct tl_summary){0};
    for (size_t i = 0; i < requests->count; i++) {
        const struct tl_request *request = requests->items[i];

        times_ns[i] = tl_request_total_ns(request);
        summary->causes[tl_budget_verdict(&request->budget).cause]++;
        for (enum tl_gap gap = 0; gap < TL_GAP_COUNT; gap++)
            summary->gaps[gap] += request->budget.gaps >> gap & 1;
        rank_among_slowest(summary, request);
    }
    summary->total = spread_of(times_ns, requests->count);
    for (enum tl_phase phase = 0; phase < TL_PHASE_COUNT; phase++)
        summary->phases[phase] = spread_of_phase(requests, phase, times_ns);
    return 0;
}
