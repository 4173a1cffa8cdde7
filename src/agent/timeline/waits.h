/* Stretches of time that a connection spent waiting, until its requests claim them.
 *
 * They never overlap: where two would, the phase with precedence wins. Their number is
 * bounded: past it, close neighbours are packed together, which moves them a little and
 * keeps each phase's sum exact. */
#pragma once

#include "trace/budget.h"

#define TL_MAX_WAITS 32

struct tl_waits {
    struct tl_piece *items;
    size_t count;
    size_t capacity;
};

void tl_waits_free(struct tl_waits *waits);
void tl_waits_add(struct tl_waits *waits, struct tl_piece wait);

/* Adds the parts that lie between two times to a request's claims. */
void tl_waits_claim(const struct tl_waits *waits, struct tl_claims *claims, int64_t start_ns,
                    int64_t end_ns);

/* Drops the waits that were over by then. */
void tl_waits_forget(struct tl_waits *waits, int64_t time_ns);
