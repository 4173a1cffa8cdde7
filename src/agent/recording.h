/* A file of raw events, from which a run can be repeated without privileges.
 * docs/recordings.md describes the format. Every function logs its own failures. */
#pragma once

#include <stdio.h>

#include "agent/timeline/event.h"

#define TL_RECORDING_VERSION 1

/* What a replay needs, beside the events, to give the very same spans. */
struct tl_run {
    uint64_t id_seed;
    char host[72]; /* NUL-terminated */
};

struct tl_recording {
    FILE *file;
    const char *path;
    struct tl_buf event;
    uint64_t offset; /* of the next record to read */
};

/* Never replaces a file. */
int tl_recording_create(struct tl_recording *recording, const char *path, const struct tl_run *run);

/* Of an event with plaintext, it stores the stand-in that `parsed` was given, and never the
 * plaintext. A failure shows at the next flush. */
void tl_recording_append(struct tl_recording *recording, const struct tl_event *event,
                         const struct tl_input *parsed);
int tl_recording_flush(struct tl_recording *recording);

/* A path of "-" is stdin. */
int tl_recording_open(struct tl_recording *recording, const char *path, struct tl_run *run);

/* Returns 1 with a sound event that lasts until the next call, 0 at the end, or -EBADMSG where the
 * file is cut or damaged. */
int tl_recording_next(struct tl_recording *recording, const struct tl_event **event);

void tl_recording_close(struct tl_recording *recording);
