#include "agent/timeline/waits.h"

#include <string.h>

#include "base/array.h"
#include "base/macros.h"

/* More than the phases that one list ever holds, so that packing always makes room. */
#define PACKED_AT_ONCE 8

struct draft {
    size_t count;
    struct tl_piece items[2 * TL_MAX_WAITS + 3];
};

void tl_waits_free(struct tl_waits *waits)
{
    free(waits->items);
    *waits = (struct tl_waits){0};
}

static void append(struct draft *draft, struct tl_piece kind, int64_t start_ns, int64_t end_ns)
{
    struct tl_piece *last = draft->count ? &draft->items[draft->count - 1] : NULL;

    if (start_ns >= end_ns)
        return;
    if (last && last->phase == kind.phase && last->end_ns == start_ns) {
        last->end_ns = end_ns;
        return;
    }
    kind.start_ns = start_ns;
    kind.end_ns = end_ns;
    draft->items[draft->count++] = kind;
}

static void overlay(struct draft *draft, const struct tl_waits *waits, struct tl_piece wait)
{
    int64_t at_ns = wait.start_ns;

    for (size_t i = 0; i < waits->count; i++) {
        struct tl_piece old = waits->items[i];

        append(draft, wait, at_ns, tl_min(old.start_ns, wait.end_ns));
        if (old.phase <= wait.phase) {
            append(draft, old, old.start_ns, old.end_ns);
        } else {
            append(draft, old, old.start_ns, tl_min(old.end_ns, wait.start_ns));
            append(draft, wait, tl_max(old.start_ns, wait.start_ns),
                   tl_min(old.end_ns, wait.end_ns));
            append(draft, old, tl_max(old.start_ns, wait.end_ns), old.end_ns);
        }
        at_ns = tl_max(at_ns, old.end_ns);
    }
    append(draft, wait, at_ns, wait.end_ns);
}

static size_t find_tightest_run(const struct draft *draft)
{
    int64_t least_ns = INT64_MAX;
    size_t best = 0;

    for (size_t i = 0; i + PACKED_AT_ONCE <= draft->count; i++) {
        int64_t extent_ns = draft->items[i + PACKED_AT_ONCE - 1].end_ns - draft->items[i].start_ns;

        if (extent_ns < least_ns) {
            least_ns = extent_ns;
            best = i;
        }
    }
    return best;
}

/* Replaces a run of waits by one for each of its phases, end to end. */
static void pack(struct draft *draft)
{
    size_t first = find_tightest_run(draft);
    struct tl_piece *run = &draft->items[first];
    struct tl_piece kinds[TL_PHASE_COUNT];
    int64_t sum_ns[TL_PHASE_COUNT] = {0};
    int64_t at_ns = run->start_ns;
    size_t packed = 0;

    for (size_t i = 0; i < PACKED_AT_ONCE; i++) {
        kinds[run[i].phase] = run[i];
        sum_ns[run[i].phase] += run[i].end_ns - run[i].start_ns;
    }
    for (enum tl_phase phase = 0; phase < TL_PHASE_COUNT; phase++) {
        if (sum_ns[phase] > 0) {
            run[packed] = kinds[phase];
            run[packed].start_ns = at_ns;
            at_ns += sum_ns[phase];
            run[packed++].end_ns = at_ns;
        }
    }
    tl_array_remove(draft, first + packed, PACKED_AT_ONCE - packed);
}

/* The usual case, which needs no draft. */
static bool add_at_end(struct tl_waits *waits, struct tl_piece wait)
{
    if (waits->count > 0) {
        struct tl_piece *last = &waits->items[waits->count - 1];

        if (wait.start_ns < last->end_ns)
            return false;
        if (wait.start_ns == last->end_ns && wait.phase == last->phase) {
            last->end_ns = wait.end_ns;
            return true;
        }
    }
    if (waits->count == TL_MAX_WAITS || !tl_array_reserve(waits, waits->count + 1))
        return false;
    waits->items[waits->count++] = wait;
    return true;
}

void tl_waits_add(struct tl_waits *waits, struct tl_piece wait)
{
    struct draft draft;

    if (wait.start_ns >= wait.end_ns)
        return;
    if (add_at_end(waits, wait))
        return;
    draft.count = 0;
    overlay(&draft, waits, wait);
    while (draft.count > TL_MAX_WAITS)
        pack(&draft);
    if (draft.count > 0 && tl_array_reserve(waits, draft.count)) {
        memcpy(waits->items, draft.items, draft.count * sizeof *draft.items);
        waits->count = draft.count;
    }
}

void tl_waits_claim(const struct tl_waits *waits, struct tl_claims *claims, int64_t start_ns,
                    int64_t end_ns)
{
    for (size_t i = 0; i < waits->count; i++) {
        struct tl_piece claim = waits->items[i];

        claim.start_ns = tl_max(claim.start_ns, start_ns);
        claim.end_ns = tl_min(claim.end_ns, end_ns);
        tl_claims_add(claims, claim);
    }
}

void tl_waits_forget(struct tl_waits *waits, int64_t time_ns)
{
    size_t count = 0;

    while (count < waits->count && waits->items[count].end_ns <= time_ns)
        count++;
    if (count == waits->count)
        tl_waits_free(waits);
    else
        tl_array_remove(waits, 0, count);
}
