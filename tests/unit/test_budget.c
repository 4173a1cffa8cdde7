/* Dividing claims into a budget, and carrying it in attributes. */
#include "property.h"

#include <errno.h>

#include "trace/budget_attributes.h"

#define START_NS (-100)
#define END_NS 300

/* Some claims are empty or backwards, some lie outside the budget, and at times there are too many.
 */
static void divide_at_random(struct tl_random *random, struct tl_claims *claims,
                             struct tl_budget *budget)
{
    bool crowded = random_one_in(random, 10);
    int64_t count = crowded ? 2 * TL_MAX_CLAIMS : random_between(random, 0, 12);

    claims->count = 0;
    for (int64_t i = 0; i < count; i++) {
        struct tl_piece claim = {.start_ns = random_between(random, START_NS - 50, END_NS + 10)};

        claim.end_ns = claim.start_ns + random_between(random, -1, crowded ? 4 : 200);
        claim.phase = random_between(random, 0, TL_PHASE_UNEXPLAINED - 1);
        claim.estimated = random_one_in(random, 3);
        claim.loss = random_one_in(random, 5);
        tl_claims_add(claims, claim);
    }
    tl_budget_divide(budget, claims, START_NS, END_NS);
}

/* The rule, for one nanosecond: go down the table of phases until one has a claim on it. */
static struct tl_piece model_instant(const struct tl_claims *claims, int64_t at_ns)
{
    static const bool on_the_wire[TL_PHASE_COUNT] = {
        [TL_PHASE_TCP_HANDSHAKE] = true,
        [TL_PHASE_TLS_HANDSHAKE] = true,
        [TL_PHASE_REQUEST_TRANSIT] = true,
        [TL_PHASE_RESPONSE_TRANSIT] = true,
    };
    const struct tl_piece *first[TL_PHASE_COUNT] = {0};
    bool loss = false;

    for (size_t i = 0; i < claims->count; i++) {
        const struct tl_piece *claim = &claims->items[i];

        if (at_ns < claim->start_ns || at_ns >= claim->end_ns)
            continue;
        if (claim->loss)
            loss = true;
        else if (!first[claim->phase])
            first[claim->phase] = claim;
    }
    for (enum tl_phase phase = 0; phase < TL_PHASE_COUNT; phase++) {
        if (first[phase])
            return (struct tl_piece){.phase = phase,
                                     .estimated = first[phase]->estimated,
                                     .loss = loss && on_the_wire[phase]};
    }
    return (struct tl_piece){.phase = TL_PHASE_UNEXPLAINED};
}

static void assert_follows_model(const struct tl_piece *piece, const struct tl_claims *claims)
{
    bool estimated = false;

    for (int64_t at_ns = piece->start_ns; at_ns < piece->end_ns; at_ns++) {
        struct tl_piece expected = model_instant(claims, at_ns);

        assert_int_equal(piece->phase, expected.phase);
        assert_int_equal(piece->loss, expected.loss);
        estimated = estimated || expected.estimated;
    }
    assert_int_equal(piece->estimated, estimated);
}

static void pieces_tile_the_interval_and_each_instant_goes_to_the_first_phase(void **state)
{
    struct tl_piece pieces[TL_MAX_PIECES];
    struct tl_budget budget = {.pieces = pieces};
    struct tl_claims claims;

    (void)state;
    for (uint64_t seed = 0; seed < 2000; seed++) {
        int64_t at_ns = START_NS;
        int64_t groups_ns = 0;

        divide_at_random(&(struct tl_random){seed}, &claims, &budget);
        for (size_t i = 0; i < budget.count; at_ns = pieces[i++].end_ns) {
            assert_int_equal(pieces[i].start_ns, at_ns);
            assert_true(pieces[i].end_ns > at_ns);
            assert_true(i == 0 || pieces[i].phase != pieces[i - 1].phase ||
                        pieces[i].loss != pieces[i - 1].loss);
            assert_follows_model(&pieces[i], &claims);
        }
        assert_int_equal(at_ns, END_NS);

        struct tl_totals totals = tl_budget_totals(&budget);

        for (enum tl_group group = 0; group < TL_GROUP_COUNT; group++)
            groups_ns += totals.group_ns[group];
        assert_int_equal(totals.total_ns, END_NS - START_NS);
        assert_int_equal(groups_ns, END_NS - START_NS);
    }
}

static void assert_same_budget(const struct tl_budget *actual, const struct tl_budget *expected)
{
    assert_int_equal(actual->count, expected->count);
    for (size_t i = 0; i < expected->count; i++) {
        assert_int_equal(actual->pieces[i].start_ns, expected->pieces[i].start_ns);
        assert_int_equal(actual->pieces[i].end_ns, expected->pieces[i].end_ns);
        assert_int_equal(actual->pieces[i].phase, expected->pieces[i].phase);
        assert_int_equal(actual->pieces[i].estimated, expected->pieces[i].estimated);
        assert_int_equal(actual->pieces[i].loss, expected->pieces[i].loss);
    }
    assert_memory_equal(&actual->facts, &expected->facts, sizeof expected->facts);
    assert_int_equal(actual->gaps, expected->gaps);
}

static void a_budget_reads_back_from_its_attributes(void **state)
{
    TL_CLEANUP(tl_buf_free) struct tl_buf text = {0};
    struct tl_piece pieces[2][TL_MAX_PIECES];
    struct tl_claims claims;

    (void)state;
    for (uint64_t seed = 0; seed < 2000; seed++) {
        struct tl_random random = {seed};
        struct tl_attribute items[TL_BUDGET_ATTRIBUTES];
        struct tl_attributes list = {items, 0, TL_COUNT(items)};
        struct tl_budget written = {.pieces = pieces[0]};
        struct tl_budget read = {.pieces = pieces[1]};
        int64_t facts[sizeof written.facts / sizeof(int64_t)];

        divide_at_random(&random, &claims, &written);
        for (size_t i = 0; i < TL_COUNT(facts); i++)
            facts[i] = random_between(&random, 0, 20);
        memcpy(&written.facts, facts, sizeof facts);
        written.gaps = (unsigned)random_between(&random, 0, (1 << TL_GAP_COUNT) - 1);

        assert_int_equal(tl_budget_to_attributes(&written, &list, &text), 0);
        assert_int_equal(tl_budget_from_attributes(&read, &list), 0);
        assert_same_budget(&read, &written);
    }
}

static int read_timeline(struct tl_str timeline, struct tl_budget *budget)
{
    struct tl_attribute item;
    struct tl_attributes list = {&item, 0, 1};

    tl_attributes_add_string(&list, "throughline.timeline", timeline);
    return tl_budget_from_attributes(budget, &list);
}

static void a_damaged_timeline_is_refused_and_a_newer_one_is_not(void **state)
{
    static const char *const damaged[] = {
        "dns",     "dns,0",           "dns,0,0",         "dns,0,-5",
        "dns,x,5", "dns,0,5 dns,6,5", "dns,0,5 dns,4,5", "dns,1,9223372036854775807",
    };
    TL_CLEANUP(tl_buf_free) struct tl_buf endless = {0};
    struct tl_piece pieces[TL_MAX_PIECES];
    struct tl_budget budget = {.pieces = pieces};

    (void)state;
    for (size_t i = 0; i < TL_COUNT(damaged); i++)
        assert_int_equal(read_timeline(tl_str_of(damaged[i]), &budget), -EINVAL);
    for (int i = 0; i <= TL_MAX_PIECES; i++)
        tl_buf_printf(&endless, "dns,%d,1 ", i);
    assert_int_equal(read_timeline(tl_buf_str(&endless), &budget), -EINVAL);
    assert_int_equal(read_timeline(TL_STR(""), &budget), -ENOENT);

    assert_int_equal(read_timeline(TL_STR("new_phase,-5,5,new_mark"), &budget), 0);
    assert_int_equal(tl_budget_totals(&budget).phase_ns[TL_PHASE_UNEXPLAINED], 5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pieces_tile_the_interval_and_each_instant_goes_to_the_first_phase),
        cmocka_unit_test(a_budget_reads_back_from_its_attributes),
        cmocka_unit_test(a_damaged_timeline_is_refused_and_a_newer_one_is_not),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
