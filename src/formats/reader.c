#include "formats/reader.h"

#include <errno.h>

#include "base/log.h"
#include "formats/json_records.h"
#include "formats/otlp_json.h"
#include "formats/sniff.h"

/* The reason that sound JSON gave no spans. */
static int refuse_spanless(const struct tl_source *source, unsigned signals)
{
    const char *signal = signals & TL_SIGNAL_METRICS ? "metrics" : "logs";

    if (signals == 0)
        return tl_fail(-EINVAL,
                       "%s is JSON, but not an OTLP trace: it has no \"resourceSpans\".\n  %s",
                       source->name, TL_HOW_TO_GET_A_TRACE);
    if (signals & TL_SIGNAL_TRACES)
        return tl_fail(-ENODATA, "%s is an OTLP trace with no spans in it.\n  %s", source->name,
                       TL_HOW_TO_GET_A_TRACE);
    if (signals == (TL_SIGNAL_METRICS | TL_SIGNAL_LOGS))
        signal = "metrics and logs";
    return tl_fail(-ENODATA, "%s holds only OTLP %s, and no spans.\n  %s", source->name, signal,
                   TL_HOW_TO_GET_A_TRACE);
}

static int read_json(struct tl_source *source)
{
    struct tl_json_records records = {.source = source};
    size_t strays = 0; /* documents that are not OTLP; an empty object is an empty export */
    size_t first_stray_line = 0;
    unsigned signals = 0;
    json_t *document;
    int err;

    while ((err = tl_json_records_next(&records, &document)) == 0 && document) {
        unsigned held = tl_otlp_json_signals(document);

        signals |= held;
        if (held & TL_SIGNAL_TRACES)
            err = tl_otlp_json_read(source, document);
        if (!held && (json_is_array(document) || json_object_size(document) > 0) && strays++ == 0)
            first_stray_line = source->line;
        json_decref(document);
        if (err)
            break;
    }
    if (err)
        return tl_source_fail(source, err);
    if (signals && strays > 0)
        tl_source_fault(source, first_stray_line, "this JSON is not an OTLP export request%s",
                        strays > 1 ? ", and more like it follows" : "");
    if (source->faults > 0)
        return tl_source_close_faults(source);
    return source->spans > 0 ? 0 : refuse_spanless(source, signals);
}

int tl_read_spans(FILE *file, const char *name, const struct tl_span_sink *sink)
{
    TL_CLEANUP(tl_source_free) struct tl_source source = {.file = file, .name = name, .sink = sink};
    int err = tl_source_fill(&source);

    if (err)
        return tl_source_fail(&source, err);

    const struct tl_refusal *refusal = tl_sniff(source.unread);

    if (refusal)
        return tl_fail(-EINVAL, "%s is %s.\n  %s", name, refusal->what, refusal->way_out);
    return read_json(&source);
}
