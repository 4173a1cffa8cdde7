/* What the encoder writes, the reader reads back. */
#include "property.h"

#include <errno.h>
#include <math.h>

#include "formats/reader.h"
#include "otlp/json_encoder.h"

#define SPANS 40
#define SPANS_PER_LINE 8
#define MOST_ATTRIBUTES 6

struct batch {
    struct tl_origin origins[SPANS / SPANS_PER_LINE];
    struct tl_otlp_span spans[SPANS];
    struct tl_attribute pool[2 * SPANS * MOST_ATTRIBUTES];
    size_t pool_used;
    size_t spans_read;
};

static struct tl_str random_text(struct tl_random *random)
{
    static const struct tl_str texts[] = {
        TL_STR_INIT(""),
        TL_STR_INIT("GET"),
        TL_STR_INIT("\"\\\n\r\t\x7f"),
        TL_STR_INIT("a\0b"),
        TL_STR_INIT("é 日本 😀"),
        TL_STR_INIT("[{"),
        TL_STR_INIT("\n{\"resourceSpans\":"),
    };

    return texts[random_between(random, 0, TL_COUNT(texts) - 1)];
}

static struct tl_attribute random_attribute(struct tl_random *random)
{
    static const double reals[] = {0, 3, 0.1, -1e300, 5e-324, 1e16, INFINITY, -INFINITY, NAN};
    struct tl_attribute attribute = {.key = random_text(random)};

    attribute.type = random_between(random, TL_VALUE_STRING, TL_VALUE_BOOL);
    if (attribute.type == TL_VALUE_STRING)
        attribute.string = random_text(random);
    else if (attribute.type == TL_VALUE_INT)
        attribute.integer = random_int64(random);
    else if (attribute.type == TL_VALUE_DOUBLE)
        attribute.real = reals[random_between(random, 0, TL_COUNT(reals) - 1)];
    else
        attribute.boolean = random_one_in(random, 2);
    return attribute;
}

static struct tl_attributes random_attributes(struct tl_random *random, struct batch *batch)
{
    struct tl_attributes list = {.items = &batch->pool[batch->pool_used]};

    list.count = (size_t)random_between(random, 0, MOST_ATTRIBUTES);
    for (size_t i = 0; i < list.count; i++)
        batch->pool[batch->pool_used++] = random_attribute(random);
    return list;
}

static void randomise_span(struct tl_random *random, struct batch *batch, struct tl_otlp_span *span)
{
    tl_random_id(random, span->trace_id.bytes, sizeof span->trace_id);
    tl_random_id(random, span->span_id.bytes, sizeof span->span_id);
    if (random_one_in(random, 2))
        tl_random_id(random, span->parent_id.bytes, sizeof span->parent_id);
    span->trace_state = random_text(random);
    span->flags = (uint32_t)tl_random_next(random);
    span->name = random_text(random);
    span->kind = random_between(random, TL_KIND_UNSPECIFIED, TL_KIND_CONSUMER);
    span->status = random_between(random, TL_STATUS_UNSET, TL_STATUS_ERROR);
    span->start_ns = (int64_t)(tl_random_next(random) >> 1);
    span->end_ns = (int64_t)(tl_random_next(random) >> 1);
    span->attributes = random_attributes(random, batch);
}

static void write_random_batch(struct tl_random *random, struct batch *batch, struct tl_buf *out)
{
    struct tl_otlp_span *span = batch->spans;

    for (size_t line = 0; line < TL_COUNT(batch->origins); line++) {
        struct tl_origin *origin = &batch->origins[line];

        origin->resource = random_attributes(random, batch);
        origin->scope_name = random_text(random);
        origin->scope_version = random_text(random);
        tl_otlp_json_begin_line(out, origin);
        for (size_t i = 0; i < SPANS_PER_LINE; i++, span++) {
            span->origin = origin;
            randomise_span(random, batch, span);
            tl_otlp_json_add_span(out, span);
        }
        tl_otlp_json_end_line(out);
    }
}

static void assert_same_attributes(const struct tl_attributes *actual,
                                   const struct tl_attributes *expected)
{
    assert_int_equal(actual->count, expected->count);
    for (size_t i = 0; i < expected->count; i++) {
        const struct tl_attribute *a = &actual->items[i];
        const struct tl_attribute *b = &expected->items[i];

        assert_same_text(a->key, b->key);
        assert_int_equal(a->type, b->type);
        if (b->type == TL_VALUE_STRING)
            assert_same_text(a->string, b->string);
        else if (b->type == TL_VALUE_INT)
            assert_int_equal(a->integer, b->integer);
        else if (b->type == TL_VALUE_DOUBLE)
            assert_true(isnan(b->real) ? isnan(a->real) : a->real == b->real);
        else
            assert_int_equal(a->boolean, b->boolean);
    }
}

static int compare_with_next(void *context, const struct tl_otlp_span *span, const char **fault)
{
    struct batch *batch = context;
    const struct tl_otlp_span *expected = &batch->spans[batch->spans_read++];

    (void)fault;
    assert_memory_equal(&span->trace_id, &expected->trace_id, sizeof span->trace_id);
    assert_memory_equal(&span->span_id, &expected->span_id, sizeof span->span_id);
    assert_memory_equal(&span->parent_id, &expected->parent_id, sizeof span->parent_id);
    assert_same_text(span->trace_state, expected->trace_state);
    assert_int_equal(span->flags, expected->flags);
    assert_same_text(span->name, expected->name);
    assert_int_equal(span->kind, expected->kind);
    assert_int_equal(span->status, expected->status);
    assert_int_equal(span->start_ns, expected->start_ns);
    assert_int_equal(span->end_ns, expected->end_ns);
    assert_same_attributes(&span->attributes, &expected->attributes);
    assert_same_text(span->origin->scope_name, expected->origin->scope_name);
    assert_same_text(span->origin->scope_version, expected->origin->scope_version);
    assert_same_attributes(&span->origin->resource, &expected->origin->resource);
    return 0;
}

static int refuse(void *context, const struct tl_otlp_span *span, const char **fault)
{
    compare_with_next(context, span, fault);
    return -ENOMEM;
}

static int write_and_read(uint64_t seed, const struct tl_span_sink *sink)
{
    TL_CLEANUP(tl_buf_free) struct tl_buf text = {0};

    write_random_batch(&(struct tl_random){seed}, sink->context, &text);

    TL_CLEANUP(tl_close_file) FILE *file = fmemopen(text.data, text.len, "r");

    return tl_read_spans(file, "batch", sink);
}

static void every_field_of_every_span_reads_back(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 100; seed++) {
        struct batch batch = {0};

        assert_int_equal(write_and_read(seed, &(struct tl_span_sink){compare_with_next, &batch}),
                         0);
        assert_int_equal(batch.spans_read, SPANS);
    }
}

static void an_error_from_the_sink_ends_the_reading(void **state)
{
    struct batch batch = {0};

    (void)state;
    assert_int_equal(write_and_read(0, &(struct tl_span_sink){refuse, &batch}), -ENOMEM);
    assert_int_equal(batch.spans_read, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_field_of_every_span_reads_back),
        cmocka_unit_test(an_error_from_the_sink_ends_the_reading),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
