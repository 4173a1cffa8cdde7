/* Any sound events, in any order, must give budgets that add up.
 * The input is a recording whose header and checksums are not checked. */
#include "agent/export/span.h"
#include "agent/recording.h"
#include "agent/timeline/timeline.h"

#define FILE_HEADER_SIZE (16 + sizeof(struct tl_run))
#define RECORD_HEADER_SIZE 8

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_request(void *maker, const struct tl_served *request)
{
    const struct tl_budget *budget = &request->budget;
    struct tl_export export = tl_export_of(request, &(struct tl_random){1});

    if (budget->count == 0 || request->duration_ns <= 0 || tl_make_request_span(maker, &export))
        abort();
    for (size_t i = 0; i < budget->count; i++) {
        if (budget->pieces[i].start_ns >= budget->pieces[i].end_ns ||
            (i > 0 && budget->pieces[i].start_ns != budget->pieces[i - 1].end_ns))
            abort();
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const struct tl_policy policy;
    static union {
        struct tl_event event;
        char bytes[sizeof(struct tl_tls_event) + TL_MAX_CAPTURE];
    } buffer;
    struct tl_span_maker maker TL_CLEANUP(tl_span_maker_free) = {0};
    struct tl_timeline *timeline TL_CLEANUP(tl_timeline_free) = tl_timeline_new(
        (struct tl_timeline_sink){.on_request = check_request, .context = &maker}, &policy);

    for (size_t at = FILE_HEADER_SIZE + RECORD_HEADER_SIZE; at < size;) {
        size_t available = tl_min_size(size - at, sizeof buffer);

        memcpy(&buffer, data + at, available);

        size_t used = tl_event_size(&buffer.event, available);

        if (used == 0)
            break;

        struct tl_input input = tl_event_input(&buffer.event);

        if (buffer.event.type != TL_EVENT_IDENTITY)
            tl_timeline_on_event(timeline, &buffer.event, &input);
        at += used + RECORD_HEADER_SIZE;
    }
    return 0;
}
