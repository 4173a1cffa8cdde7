#include "formats/otlp_json.h"

#include <errno.h>

#include "formats/otlp_json_values.h"

static const char *const kind_names[] = {
    [TL_KIND_UNSPECIFIED] = "SPAN_KIND_UNSPECIFIED",
    [TL_KIND_INTERNAL] = "SPAN_KIND_INTERNAL",
    [TL_KIND_SERVER] = "SPAN_KIND_SERVER",
    [TL_KIND_CLIENT] = "SPAN_KIND_CLIENT",
    [TL_KIND_PRODUCER] = "SPAN_KIND_PRODUCER",
    [TL_KIND_CONSUMER] = "SPAN_KIND_CONSUMER",
    NULL,
};

static const char *const status_names[] = {
    [TL_STATUS_UNSET] = "STATUS_CODE_UNSET",
    [TL_STATUS_OK] = "STATUS_CODE_OK",
    [TL_STATUS_ERROR] = "STATUS_CODE_ERROR",
    NULL,
};

struct walk {
    struct tl_source *source;
    struct tl_decoder decoder;
    struct tl_origin origin;
    size_t spans_met; /* in this document, sound or not */
};

unsigned tl_otlp_json_signals(const json_t *document)
{
    return (json_object_get(document, "resourceSpans") ? TL_SIGNAL_TRACES : 0) |
           (json_object_get(document, "resourceMetrics") ? TL_SIGNAL_METRICS : 0) |
           (json_object_get(document, "resourceLogs") ? TL_SIGNAL_LOGS : 0);
}

/* Reports and forgets the decoder's fault. Returns whether there was one. */
static bool report_fault(struct walk *walk, bool in_span)
{
    struct tl_decoder *decoder = &walk->decoder;
    struct tl_source *source = walk->source;

    if (!decoder->bad_field)
        return false;
    if (in_span)
        tl_source_fault(source, source->line, "span %zu: \"%s\" is not %s", walk->spans_met,
                        decoder->bad_field, decoder->expected);
    else
        tl_source_fault(source, source->line, "\"%s\" is not %s", decoder->bad_field,
                        decoder->expected);
    decoder->bad_field = NULL;
    return true;
}

static void decode_span(struct tl_decoder *decoder, const json_t *json, struct tl_otlp_span *span)
{
    tl_decode_id(decoder, json, "traceId", span->trace_id.bytes, sizeof span->trace_id);
    tl_decode_id(decoder, json, "spanId", span->span_id.bytes, sizeof span->span_id);
    if (tl_decode_string(decoder, json, "parentSpanId").len > 0)
        tl_decode_id(decoder, json, "parentSpanId", span->parent_id.bytes, sizeof span->parent_id);
    span->trace_state = tl_decode_string(decoder, json, "traceState");
    span->flags = (uint32_t)tl_decode_int(decoder, json, "flags");
    span->name = tl_decode_string(decoder, json, "name");
    span->kind = tl_decode_enum(decoder, json, "kind", kind_names);
    span->status = tl_decode_enum(decoder, json_object_get(json, "status"), "code", status_names);
    span->start_ns = tl_decode_int(decoder, json, "startTimeUnixNano");
    span->end_ns = tl_decode_int(decoder, json, "endTimeUnixNano");
    span->attributes = tl_decode_attributes(decoder, json);
}

static int read_span(struct walk *walk, const json_t *json)
{
    struct tl_source *source = walk->source;
    struct tl_otlp_span span = {.origin = &walk->origin};
    const char *fault = "";

    walk->spans_met++;
    decode_span(&walk->decoder, json, &span);
    if (walk->decoder.out_of_memory)
        return -ENOMEM;
    if (report_fault(walk, true))
        return 0;

    int err = source->sink->take(source->sink->context, &span, &fault);

    if (err == -EINVAL) {
        tl_source_fault(source, source->line, "span %zu: %s", walk->spans_met, fault);
        return 0;
    }
    source->spans += err == 0;
    return err;
}

/* A fault in what encloses the list is reported here, and the list is still read. */
static int read_each(struct walk *walk, const json_t *parent, const char *key,
                     int (*read_item)(struct walk *walk, const json_t *item))
{
    const json_t *list = tl_decode_list(&walk->decoder, parent, key);
    int err = 0;

    report_fault(walk, false);
    for (size_t i = 0; i < json_array_size(list) && !err; i++)
        err = read_item(walk, json_array_get(list, i));
    return err;
}

static int read_scope(struct walk *walk, const json_t *json)
{
    const json_t *scope = json_object_get(json, "scope");

    walk->origin.scope_name = tl_decode_string(&walk->decoder, scope, "name");
    walk->origin.scope_version = tl_decode_string(&walk->decoder, scope, "version");
    return read_each(walk, json, "spans", read_span);
}

static int read_resource(struct walk *walk, const json_t *json)
{
    walk->origin.resource = tl_decode_attributes(&walk->decoder, json_object_get(json, "resource"));
    return read_each(walk, json, "scopeSpans", read_scope);
}

int tl_otlp_json_read(struct tl_source *source, const json_t *document)
{
    struct walk walk = {.source = source};
    int err = read_each(&walk, document, "resourceSpans", read_resource);

    tl_arena_free(&walk.decoder.arena);
    return err;
}
