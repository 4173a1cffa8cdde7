#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <string.h>

#include "agent/warnings.h"
#include "base/macros.h"

struct said {
    char text[2048];
};

static struct said warn(struct tl_warnings *given, struct tl_counts counts)
{
    struct said said = {""};
    FILE *real = stderr;
    FILE *capture = fmemopen(said.text, sizeof said.text, "w");

    assert_non_null(capture);
    stderr = capture;
    tl_warn(given, &counts);
    stderr = real;
    fclose(capture);
    return said;
}

static void each_trouble_is_named_once(void **state)
{
    static const struct {
        struct tl_counts counts;
        const char *words;
    } troubles[] = {
        {{.events_lost = 1}, "events were lost"},
        {{.connections_shed = 37}, "shed 37 connections"},
        {{.calls_unbound = 1}, "could not be tied to a socket"},
        {{.spans = 3, .requests_sampled_out = 297}, "first 300 requests had a traceparent"},
    };
    struct tl_warnings given = {0};

    (void)state;
    for (size_t i = 0; i < TL_COUNT(troubles); i++) {
        struct said first = warn(&given, troubles[i].counts);
        struct said second = warn(&given, troubles[i].counts);

        assert_non_null(strstr(first.text, troubles[i].words));
        assert_string_equal(second.text, "");
    }
}

static void a_few_health_checks_or_one_traceparent_give_no_warning(void **state)
{
    struct tl_warnings given = {0};
    struct said few = warn(&given, (struct tl_counts){.spans = 20});
    struct said one =
        warn(&given, (struct tl_counts){.spans = 999, .requests_with_traceparent = 1});

    (void)state;
    assert_string_equal(few.text, "");
    assert_string_equal(one.text, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_trouble_is_named_once),
        cmocka_unit_test(a_few_health_checks_or_one_traceparent_give_no_warning),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
