/* A connection's waits against an array with one cell for each instant. */
#include "property.h"

#include "agent/timeline/waits.h"

#define INSTANTS 200

static const enum tl_phase phases[] = {TL_PHASE_RUN_QUEUE, TL_PHASE_CLIENT_READ,
                                       TL_PHASE_RESPONSE_TRANSIT};

static void assert_ordered(const struct tl_waits *waits)
{
    assert_true(waits->count <= TL_MAX_WAITS);
    for (size_t i = 0; i < waits->count; i++) {
        assert_true(waits->items[i].start_ns < waits->items[i].end_ns);
        assert_true(i == 0 || waits->items[i - 1].end_ns <= waits->items[i].start_ns);
    }
}

static void each_instant_keeps_the_phase_with_precedence(void **state)
{
    struct tl_random random = {1};

    (void)state;
    for (int round = 0; round < 2000; round++) {
        struct tl_waits waits TL_CLEANUP(tl_waits_free) = {0};
        int expected[INSTANTS] = {0}; /* the greater, the higher its precedence */
        int actual[INSTANTS] = {0};

        for (int i = 0; i < TL_MAX_WAITS / 2; i++) {
            int64_t start = random_between(&random, 0, INSTANTS - 40);
            struct tl_piece wait = tl_measured(phases[random_between(&random, 0, 2)], start,
                                               start + random_between(&random, -2, 40));

            tl_waits_add(&waits, wait);
            for (int64_t at = wait.start_ns; at < wait.end_ns; at++)
                expected[at] = (int)tl_max(expected[at], TL_PHASE_COUNT - wait.phase);
        }
        assert_ordered(&waits);
        for (size_t i = 0; i < waits.count; i++) {
            for (int64_t at = waits.items[i].start_ns; at < waits.items[i].end_ns; at++)
                actual[at] = (int)(TL_PHASE_COUNT - waits.items[i].phase);
        }
        assert_memory_equal(actual, expected, sizeof expected);
    }
}

static void packing_keeps_every_sum_and_stays_inside_the_extent(void **state)
{
    struct tl_waits waits TL_CLEANUP(tl_waits_free) = {0};
    struct tl_random random = {2};
    int64_t unclaimed_ns[TL_PHASE_COUNT] = {0};
    int64_t at = 0;

    (void)state;
    for (int i = 0; i < 20000; i++) {
        enum tl_phase phase = phases[random_between(&random, 0, 2)];
        int64_t start = at + random_between(&random, 0, 1000);

        at = start + random_between(&random, 1, 1000);
        tl_waits_add(&waits, tl_measured(phase, start, at));
        unclaimed_ns[phase] += at - start;
        assert_ordered(&waits);
        assert_true(waits.items[waits.count - 1].end_ns <= at);
    }
    for (size_t i = 0; i < waits.count; i++)
        unclaimed_ns[waits.items[i].phase] -= waits.items[i].end_ns - waits.items[i].start_ns;
    assert_memory_equal(unclaimed_ns, (int64_t[TL_PHASE_COUNT]){0}, sizeof unclaimed_ns);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_instant_keeps_the_phase_with_precedence),
        cmocka_unit_test(packing_keeps_every_sum_and_stays_inside_the_extent),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
