/* Names the one thing that cost a request most. docs/budget.md gives the rule. */
#pragma once

#include "base/buf.h"
#include "trace/budget.h"

struct tl_verdict {
    enum tl_cause cause;
    int64_t ns; /* the time that it accounts for */
};

struct tl_verdict tl_budget_verdict(const struct tl_budget *budget);

/* Appends a clause such as "waited 300 ms for accept, behind 41 connections". */
void tl_verdict_describe(struct tl_buf *out, struct tl_verdict verdict,
                         const struct tl_facts *facts);
