/* cmocka, and what seeded property tests need besides. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/buf.h"
#include "base/random.h"

/* Both ends are included. */
static inline int64_t random_between(struct tl_random *random, int64_t low, int64_t high)
{
    return low + (int64_t)(tl_random_next(random) % (uint64_t)(high - low + 1));
}

static inline bool random_one_in(struct tl_random *random, int64_t count)
{
    return random_between(random, 1, count) == 1;
}

/* Of either sign and every magnitude. */
static inline int64_t random_int64(struct tl_random *random)
{
    int64_t bits = (int64_t)tl_random_next(random);

    return bits >> random_between(random, 0, 63);
}

static inline void assert_same_text(struct tl_str actual, struct tl_str expected)
{
    if (!tl_str_equal(actual, expected))
        fail_msg("\"%.*s\" is not \"%.*s\"", (int)actual.len, actual.data, (int)expected.len,
                 expected.data);
}
