/* Text and numbers, against Jansson and the C library. */
#include "property.h"

#include <inttypes.h>
#include <jansson.h>
#include <limits.h>
#include <locale.h>
#include <wchar.h>

#include "base/duration.h"
#include "base/json.h"
#include "base/utf8.h"

/* Mostly bytes at the edges of UTF-8's rules and of JSON's. */
static struct tl_str random_bytes(struct tl_random *random, char *bytes, int64_t most)
{
    static const char edges[] = "\0\x1f\"\\a\x7f\x80\x8f\x90\x9f\xa0\xbf\xc1\xc2\xe0\xed\xf0\xf4";
    size_t len = (size_t)random_between(random, 1, most);

    for (size_t i = 0; i < len; i++) {
        bytes[i] = edges[random_between(random, 0, sizeof edges - 2)];
        if (random_one_in(random, 4))
            bytes[i] = (char)tl_random_next(random);
    }
    return (struct tl_str){bytes, len};
}

static bool jansson_takes(struct tl_str text)
{
    json_auto_t *string = json_stringn(text.data, text.len);

    return string != NULL;
}

static void every_character_decodes_and_keeps_within_its_columns(void **state)
{
    TL_CLEANUP(tl_buf_free) struct tl_buf out = {0};

    (void)state;
    assert_non_null(setlocale(LC_CTYPE, "C.UTF-8"));
    for (wchar_t point = 0; point <= 0x10ffff; point = point == 0xd7ff ? 0xe000 : point + 1) {
        char bytes[MB_LEN_MAX];
        struct tl_str text = {bytes, wcrtomb(bytes, point, NULL)};

        tl_buf_clear(&out);
        assert_true((int)tl_utf8_add_printable(&out, text, SIZE_MAX) >= wcwidth(point));
        assert_int_equal(tl_utf8_next(&text), point);
        assert_int_equal(text.len, 0);
    }
}

static void bytes_are_valid_utf8_exactly_when_jansson_says_so(void **state)
{
    struct tl_random random = {1};

    (void)state;
    for (int i = 0; i < 200000; i++) {
        char bytes[4];
        struct tl_str text = random_bytes(&random, bytes, sizeof bytes);
        bool valid = true;

        for (struct tl_str rest = text; rest.len > 0;)
            valid = tl_utf8_next(&rest) >= 0 && valid;
        assert_int_equal(valid, jansson_takes(text));
    }
}

static void printable_text_is_cut_to_its_columns_and_cannot_steer(void **state)
{
    static const struct {
        const char *text;
        size_t limit;
        const char *expected;
        size_t columns;
    } cases[] = {
        {"café", 4, "café", 4},
        {"cafés", 4, "caf…", 4},
        {"abc", 0, "", 0},
        {"日本語", 6, "日本語", 6},
        {"日本語", 5, "日本…", 5},
        {"日本語", 4, "日…", 3},
        {"日", 1, "…", 1},
        {"\033[2J\n\x7f", 9, "�[2J��", 6},
        {"\xc2\x9b|\x9b|\xe2\x80\xa8", 9, "�|�|�", 5},
    };

    (void)state;
    for (size_t i = 0; i < TL_COUNT(cases); i++) {
        TL_CLEANUP(tl_buf_free) struct tl_buf out = {0};

        assert_int_equal(tl_utf8_add_printable(&out, tl_str_of(cases[i].text), cases[i].limit),
                         cases[i].columns);
        assert_same_text(tl_buf_str(&out), tl_str_of(cases[i].expected));
    }
}

static void any_bytes_make_a_json_string_and_valid_text_reads_back(void **state)
{
    struct tl_random random = {2};

    (void)state;
    for (int i = 0; i < 50000; i++) {
        TL_CLEANUP(tl_buf_free) struct tl_buf out = {0};
        char bytes[6];
        struct tl_str text = random_bytes(&random, bytes, sizeof bytes);

        tl_json_string(&out, text);

        json_auto_t *json = json_loadb(out.data, out.len, JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL);
        struct tl_str read = {json_string_value(json), json_string_length(json)};

        assert_true(json_is_string(json));
        if (jansson_takes(text))
            assert_same_text(read, text);
        else
            assert_true(tl_str_contains(read, TL_STR(TL_UTF8_REPLACEMENT)));
    }
}

static void integers_are_written_and_read_as_printf_writes_them(void **state)
{
    static const int64_t edges[] = {0, -1, INT64_MIN, INT64_MAX};
    struct tl_random random = {3};

    (void)state;
    for (size_t i = 0; i < 20000; i++) {
        TL_CLEANUP(tl_buf_free) struct tl_buf out = {0};
        int64_t value = i < TL_COUNT(edges) ? edges[i] : random_int64(&random);
        int64_t read = 0;
        char expected[24];

        snprintf(expected, sizeof expected, "%" PRId64, value);
        tl_buf_add_int(&out, value);
        assert_same_text(tl_buf_str(&out), tl_str_of(expected));
        assert_true(tl_str_to_int(tl_str_of(expected), &read));
        assert_int_equal(read, value);
    }
}

static void what_is_not_an_integer_is_refused(void **state)
{
    static const char *const texts[] = {
        "",
        "-",
        "+1",
        " 1",
        "1 ",
        "1.0",
        "1e3",
        "--1",
        "9223372036854775808",
        "-9223372036854775809",
    };

    (void)state;
    for (size_t i = 0; i < TL_COUNT(texts); i++) {
        int64_t untouched = 7;

        assert_false(tl_str_to_int(tl_str_of(texts[i]), &untouched));
        assert_int_equal(untouched, 7);
    }
}

static void durations_change_form_where_they_round_up(void **state)
{
    (void)state;
    assert_string_equal(tl_duration(40000).text, "0.04 ms");
    assert_string_equal(tl_duration(999000).text, "1.0 ms");
    assert_string_equal(tl_duration(9940000).text, "9.9 ms");
    assert_string_equal(tl_duration(9960000).text, "10 ms");
    assert_string_equal(tl_duration(9999400000).text, "9999 ms");
    assert_string_equal(tl_duration(9999600000).text, "10.0 s");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_character_decodes_and_keeps_within_its_columns),
        cmocka_unit_test(bytes_are_valid_utf8_exactly_when_jansson_says_so),
        cmocka_unit_test(printable_text_is_cut_to_its_columns_and_cannot_steer),
        cmocka_unit_test(any_bytes_make_a_json_string_and_valid_text_reads_back),
        cmocka_unit_test(integers_are_written_and_read_as_printf_writes_them),
        cmocka_unit_test(what_is_not_an_integer_is_refused),
        cmocka_unit_test(durations_change_form_where_they_round_up),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
