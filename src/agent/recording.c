#include "agent/recording.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <zlib.h>

#include "base/log.h"

#define MAGIC "TLRECORD"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "recordings are little-endian");

struct file_header {
    char magic[8];
    uint32_t version;
    uint32_t checksum; /* of `run` */
    struct tl_run run;
};

struct record_header {
    uint32_t size;
    uint32_t checksum;
};

static uint32_t checksum(const void *bytes, size_t size)
{
    return (uint32_t)crc32_z(0, bytes, size);
}

int tl_recording_create(struct tl_recording *recording, const char *path, const struct tl_run *run)
{
    struct file_header header = {MAGIC, TL_RECORDING_VERSION, checksum(run, sizeof *run), *run};
    int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0644);

    *recording = (struct tl_recording){fd < 0 ? NULL : fdopen(fd, "w"), .path = path};
    if (!recording->file)
        return tl_fail(-errno,
                       "cannot record to %s: %s.\n"
                       "  Give --record a new file in a folder that you may write.",
                       path, strerror(errno));
    fwrite(&header, sizeof header, 1, recording->file);
    return tl_recording_flush(recording);
}

/* Other TCP options can hold the client's whole address. Of the payload's first byte, all that
 * matters is whether the client waits for it. */
static void blank_packet(struct tl_packet_event *packet)
{
    struct tl_str sack = tl_packet_sack_option(packet);

    memmove(packet->options, sack.data, sack.len);
    memset(packet->options + sack.len, 0, sizeof packet->options - sack.len);
    packet->options_len = (uint8_t)sack.len;
    if (packet->record_type != TL_RECORD_HANDSHAKE &&
        packet->record_type != TL_RECORD_CHANGE_CIPHER_SPEC)
        packet->record_type = 0;
}

void tl_recording_append(struct tl_recording *recording, const struct tl_event *event,
                         const struct tl_input *parsed)
{
    struct tl_buf *copy = &recording->event;
    bool is_call = tl_event_is_tls(event);

    copy->len = 0;
    tl_buf_add(copy, event,
               is_call ? sizeof(struct tl_tls_event) : tl_event_size(event, TL_MAX_EVENT_SIZE));
    tl_buf_add_str(copy, tl_buf_str(parsed->stand_in));
    copy->failed = copy->failed || parsed->stand_in->failed;
    if (copy->failed)
        return;

    if (is_call) {
        struct tl_tls_event *call = (void *)copy->data;

        call->flags |= TL_TLS_REWRITTEN;
        call->captured = (uint32_t)parsed->stand_in->len;
        call->uncopied = (uint32_t)(parsed->blanks + tl_input_left(parsed));
    } else if (tl_event_is_packet(event)) {
        blank_packet((void *)copy->data);
    }

    struct record_header header = {(uint32_t)copy->len, checksum(copy->data, copy->len)};

    fwrite(&header, sizeof header, 1, recording->file);
    fwrite(copy->data, copy->len, 1, recording->file);
}

int tl_recording_flush(struct tl_recording *recording)
{
    errno = recording->event.failed ? ENOMEM : EIO;
    if (fflush(recording->file) == 0 && !ferror(recording->file) && !recording->event.failed)
        return 0;
    return tl_fail(-errno,
                   "cannot write the recording %s: %s.\n"
                   "  What it already holds can be replayed. Make room, or record elsewhere.",
                   recording->path, strerror(errno));
}

static int check_header(const struct tl_recording *recording, const struct file_header *header,
                        size_t size)
{
    if (ferror(recording->file))
        return tl_fail(-errno, "cannot read %s: %s.", recording->path, strerror(errno));
    if (memcmp(header->magic, MAGIC, sizeof header->magic) != 0)
        return tl_fail(-EINVAL,
                       "%s is %s.\n"
                       "  Make one with --record FILE. To read spans: throughline explain FILE",
                       recording->path, size ? "not a recording" : "empty, not a recording");
    if (size == sizeof *header && header->version > TL_RECORDING_VERSION)
        return tl_fail(-ENOTSUP,
                       "%s is a recording of version %u, and this agent reads up to %u.\n"
                       "  Replay it with a newer throughline-agent.",
                       recording->path, header->version, TL_RECORDING_VERSION);
    if (size < sizeof *header || header->checksum != checksum(&header->run, sizeof header->run))
        return tl_fail(-EBADMSG, "the header of %s is cut or damaged.\n  Copy or record it again.",
                       recording->path);
    return 0;
}

int tl_recording_open(struct tl_recording *recording, const char *path, struct tl_run *run)
{
    struct file_header header = {0};
    bool is_stdin = strcmp(path, "-") == 0;

    *recording = (struct tl_recording){is_stdin ? stdin : fopen(path, "re"),
                                       .path = is_stdin ? "stdin" : path};
    if (!recording->file)
        return tl_fail(-errno, "cannot open %s: %s.\n  Give --replay a file made by --record.",
                       path, strerror(errno));

    int err = check_header(recording, &header, fread(&header, 1, sizeof header, recording->file));

    *run = header.run;
    run->host[sizeof run->host - 1] = '\0';
    recording->offset = sizeof header;
    return err;
}

static int fail_at_record(const struct tl_recording *recording, const char *fault)
{
    return tl_fail(-EBADMSG, "%s is %s at byte %llu.\n  The events before that were replayed.",
                   recording->path, ferror(recording->file) ? "unreadable" : fault,
                   (unsigned long long)recording->offset);
}

int tl_recording_next(struct tl_recording *recording, const struct tl_event **event)
{
    struct tl_buf *buffer = &recording->event;
    struct record_header header;
    size_t size = fread(&header, 1, sizeof header, recording->file);

    if (size == 0 && !ferror(recording->file))
        return 0;
    if (size < sizeof header)
        return fail_at_record(recording, "cut short");
    if (header.size == 0 || header.size > TL_MAX_EVENT_SIZE || !tl_buf_reserve(buffer, header.size))
        return fail_at_record(recording, "damaged");
    if (fread(buffer->data, 1, header.size, recording->file) < header.size)
        return fail_at_record(recording, "cut short");
    *event = (const void *)buffer->data;
    if (header.checksum != checksum(*event, header.size) ||
        tl_event_size(*event, header.size) != header.size)
        return fail_at_record(recording, "damaged");
    recording->offset += sizeof header + header.size;
    return 1;
}

void tl_recording_close(struct tl_recording *recording)
{
    tl_close_file(&recording->file);
    recording->file = NULL;
    tl_buf_free(&recording->event);
}
