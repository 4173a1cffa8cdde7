#include "otlp/json_encoder.h"

#include "base/hex.h"
#include "base/json.h"

/* 64-bit integers travel as strings, since many JSON readers round numbers to doubles. */
static void add_int64(struct tl_buf *out, int64_t value)
{
    tl_buf_add_char(out, '"');
    tl_buf_add_int(out, value);
    tl_buf_add_char(out, '"');
}

static void add_id(struct tl_buf *out, const uint8_t *bytes, size_t len)
{
    tl_buf_add_char(out, '"');
    tl_hex_encode(out, bytes, len);
    tl_buf_add_char(out, '"');
}

static void add_value(struct tl_buf *out, const struct tl_attribute *attribute)
{
    switch (attribute->type) {
    case TL_VALUE_STRING:
        tl_buf_add_text(out, ",\"value\":{\"stringValue\":");
        tl_json_string(out, attribute->string);
        break;
    case TL_VALUE_INT:
        tl_buf_add_text(out, ",\"value\":{\"intValue\":");
        add_int64(out, attribute->integer);
        break;
    case TL_VALUE_DOUBLE:
        tl_buf_add_text(out, ",\"value\":{\"doubleValue\":");
        tl_json_double(out, attribute->real);
        break;
    case TL_VALUE_BOOL:
        tl_buf_add_text(out, ",\"value\":{\"boolValue\":");
        tl_buf_add_text(out, attribute->boolean ? "true" : "false");
        break;
    }
}

static void add_attributes(struct tl_buf *out, const struct tl_attributes *list)
{
    tl_buf_add_text(out, "\"attributes\":[");
    for (size_t i = 0; i < list->count; i++) {
        if (i > 0)
            tl_buf_add_text(out, "}},{\"key\":");
        else
            tl_buf_add_text(out, "{\"key\":");
        tl_json_string(out, list->items[i].key);
        add_value(out, &list->items[i]);
    }
    tl_buf_add_text(out, list->count > 0 ? "}}]" : "]");
}

void tl_otlp_json_begin_line(struct tl_buf *out, const struct tl_origin *origin)
{
    tl_buf_add_text(out, "{\"resourceSpans\":[{\"resource\":{");
    add_attributes(out, &origin->resource);
    tl_buf_add_text(out, "},\"scopeSpans\":[{\"scope\":{\"name\":");
    tl_json_string(out, origin->scope_name);
    tl_buf_add_text(out, ",\"version\":");
    tl_json_string(out, origin->scope_version);
    tl_buf_add_text(out, "},\"spans\":[");
}

static void add_context(struct tl_buf *out, const struct tl_otlp_span *span)
{
    tl_buf_add_text(out, "\"traceId\":");
    add_id(out, span->trace_id.bytes, sizeof span->trace_id);
    tl_buf_add_text(out, ",\"spanId\":");
    add_id(out, span->span_id.bytes, sizeof span->span_id);
    if (tl_span_id_is_set(&span->parent_id)) {
        tl_buf_add_text(out, ",\"parentSpanId\":");
        add_id(out, span->parent_id.bytes, sizeof span->parent_id);
    }
    if (span->trace_state.len > 0) {
        tl_buf_add_text(out, ",\"traceState\":");
        tl_json_string(out, span->trace_state);
    }
    tl_buf_add_text(out, ",\"flags\":");
    tl_buf_add_int(out, span->flags);
}

void tl_otlp_json_add_span(struct tl_buf *out, const struct tl_otlp_span *span)
{
    tl_json_separate(out);
    tl_buf_add_char(out, '{');
    add_context(out, span);
    tl_buf_add_text(out, ",\"name\":");
    tl_json_string(out, span->name);
    tl_buf_add_text(out, ",\"kind\":");
    tl_buf_add_int(out, span->kind);
    tl_buf_add_text(out, ",\"startTimeUnixNano\":");
    add_int64(out, span->start_ns);
    tl_buf_add_text(out, ",\"endTimeUnixNano\":");
    add_int64(out, span->end_ns);
    if (span->status != TL_STATUS_UNSET) {
        tl_buf_add_text(out, ",\"status\":{\"code\":");
        tl_buf_add_int(out, span->status);
        tl_buf_add_char(out, '}');
    }
    tl_buf_add_char(out, ',');
    add_attributes(out, &span->attributes);
    tl_buf_add_char(out, '}');
}

void tl_otlp_json_end_line(struct tl_buf *out)
{
    tl_buf_add_text(out, "]}]}]}\n");
}
