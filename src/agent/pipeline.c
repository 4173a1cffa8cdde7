#include "agent/pipeline.h"

#include <errno.h>

#include "base/log.h"

static void pass_request(void *context, const struct tl_served *request)
{
    struct tl_exporter *exporter = ((struct tl_pipeline *)context)->exporter;

    exporter->add(exporter, request);
}

static void pass_skippable(void *context, const struct tl_skip_key *key, uint64_t offset)
{
    const struct tl_pipeline *pipeline = context;

    if (pipeline->on_skippable)
        pipeline->on_skippable(pipeline->skip_context, key, offset);
}

int tl_pipeline_open(struct tl_pipeline *pipeline, const struct tl_outputs *outputs,
                     const struct tl_run *run)
{
    struct tl_file_options file = {outputs->spans_path, outputs->service, pipeline->run.host,
                                   run->id_seed, outputs->phase_spans};

    pipeline->run = *run;

    int err = file.path ? tl_file_exporter_open(&file, &pipeline->exporter)
                        : tl_table_exporter_open(&pipeline->exporter);

    if (!err && outputs->record_path)
        err = tl_recording_create(&pipeline->recording, outputs->record_path, run);
    if (err)
        return err;
    pipeline->timeline =
        tl_timeline_new((struct tl_timeline_sink){pass_request, pass_skippable, pipeline});
    return pipeline->timeline ? 0 : tl_fail(-ENOMEM, "out of memory.");
}

void tl_pipeline_feed(struct tl_pipeline *pipeline, const struct tl_event *event)
{
    if (!pipeline->recording.file) {
        tl_timeline_on_event(pipeline->timeline, event, NULL);
        return;
    }

    /* The plaintext itself is never copied: the timeline writes what may stand in for it. */
    size_t size = tl_event_size(event, TL_MAX_EVENT_SIZE);
    size_t fixed_size = tl_event_is_tls(event) ? sizeof(struct tl_tls_event) : size;

    memcpy(pipeline->blanked.bytes, event, fixed_size);
    tl_timeline_on_event(pipeline->timeline, event, pipeline->blanked.bytes + fixed_size);
    tl_recording_append(&pipeline->recording, &pipeline->blanked.event, size);
}

static int flush(struct tl_pipeline *pipeline, bool last)
{
    struct tl_exporter *exporter = pipeline->exporter;
    int err = exporter->flush(exporter, tl_timeline_counts(pipeline->timeline), last);

    return err || !pipeline->recording.file ? err : tl_recording_flush(&pipeline->recording);
}

int tl_pipeline_flush(struct tl_pipeline *pipeline)
{
    return flush(pipeline, false);
}

int tl_pipeline_finish(struct tl_pipeline *pipeline, int err)
{
    tl_timeline_finish(pipeline->timeline);
    if (!err)
        err = flush(pipeline, true);
    tl_counts_log(tl_timeline_counts(pipeline->timeline));
    return err;
}

void tl_pipeline_close(struct tl_pipeline *pipeline)
{
    tl_timeline_free(&pipeline->timeline);
    tl_exporter_free(&pipeline->exporter);
    tl_recording_close(&pipeline->recording);
}

int tl_replay(const char *path, const struct tl_outputs *outputs)
{
    struct tl_recording recording TL_CLEANUP(tl_recording_close) = {0};
    struct tl_pipeline pipeline TL_CLEANUP(tl_pipeline_close) = {0};
    union tl_event_buffer buffer;
    struct tl_run run;
    int result = tl_recording_open(&recording, path, &run);

    if (result == 0)
        result = tl_pipeline_open(&pipeline, outputs, &run);
    if (result)
        return result;

    while ((result = tl_recording_next(&recording, &buffer)) > 0)
        tl_pipeline_feed(&pipeline, &buffer.event);

    int err = tl_pipeline_finish(&pipeline, 0);

    return result < 0 ? result : err;
}
