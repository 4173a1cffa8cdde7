#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>

#include "agent/export/exporter.h"
#include "agent/export/span.h"
#include "base/log.h"
#include "otlp/json_encoder.h"

/* Large enough to make writes cheap, and small enough for tools that read by the line. */
#define FULL_LINE_BYTES (48 * 1024)

struct file_exporter {
    struct tl_exporter exporter;
    struct tl_file_options options;
    struct tl_span_maker maker;
    struct tl_buf line;
    char process_name[16]; /* of the spans in the line */
    uint32_t identity;
    int fd;
    int err;
};

static void end_line(struct file_exporter *file)
{
    if (file->line.len == 0)
        return;
    tl_otlp_json_end_line(&file->line);
    if (!file->err)
        file->err = tl_buf_flush(&file->line, file->fd);
    tl_buf_clear(&file->line);
}

/* An array of characters that may lack its NUL. */
#define TEXT_OF(array) ((struct tl_str){(array), strnlen((array), sizeof(array))})

static void add_identity(struct tl_attributes *resource, const struct tl_identity_event *identity)
{
    tl_attributes_add_string(resource, "k8s.namespace.name", TEXT_OF(identity->k8s_namespace));
    tl_attributes_add_string(resource, "k8s.pod.name", TEXT_OF(identity->pod));
    tl_attributes_add_string(resource, "k8s.pod.uid", TEXT_OF(identity->pod_uid));
    tl_attributes_add_string(resource, "k8s.container.name", TEXT_OF(identity->container));
    tl_attributes_add_string(resource, "container.id", TEXT_OF(identity->container_id));
}

static void begin_line(struct file_exporter *file, const struct tl_export *export)
{
    const struct tl_peers *peers = export->request->peers;
    struct tl_str service = TEXT_OF(peers->process_name);
    struct tl_attribute attributes[8];
    struct tl_origin origin = {
        .resource = {attributes, .capacity = TL_COUNT(attributes)},
        .scope_name = TL_STR("throughline.agent"),
        .scope_version = TL_STR(TL_VERSION),
    };

    if (file->options.service)
        service = tl_str_of(file->options.service);
    else if (export->identity && export->identity->service[0])
        service = TEXT_OF(export->identity->service);
    tl_attributes_add_string(&origin.resource, "service.name", service);
    tl_attributes_add_string(&origin.resource, "host.name", tl_str_of(file->options.host));
    tl_attributes_add_string(&origin.resource, "process.executable.name",
                             TEXT_OF(peers->process_name));
    if (export->identity)
        add_identity(&origin.resource, export->identity);
    tl_otlp_json_begin_line(&file->line, &origin);
    memcpy(file->process_name, peers->process_name, sizeof file->process_name);
    file->identity = export->identity ? export->identity->identity : 0;
}

static bool fits_line(const struct file_exporter *file, const struct tl_export *export)
{
    return file->line.len < FULL_LINE_BYTES &&
           file->identity == (export->identity ? export->identity->identity : 0) &&
           memcmp(file->process_name, export->request->peers->process_name,
                  sizeof file->process_name) == 0;
}

static void add(struct tl_exporter *exporter, const struct tl_export *export)
{
    struct file_exporter *file = (struct file_exporter *)exporter;
    const struct tl_served *request = export->request;
    int err = tl_make_request_span(&file->maker, export);

    if (err) {
        file->err = err;
        return;
    }
    if (!fits_line(file, export))
        end_line(file);
    if (file->line.len == 0)
        begin_line(file, export);

    tl_otlp_json_add_span(&file->line, &file->maker.span);
    for (size_t i = 0; file->options.phase_spans && i < request->budget.count; i++) {
        struct tl_attribute attributes[2];
        struct tl_otlp_span child =
            tl_make_phase_span(&file->maker, &request->budget.pieces[i], attributes);

        tl_otlp_json_add_span(&file->line, &child);
    }
}

static int flush(struct tl_exporter *exporter, const struct tl_counts *counts, bool last)
{
    struct file_exporter *file = (struct file_exporter *)exporter;

    (void)counts, (void)last;
    end_line(file);
    if (file->err)
        tl_log("cannot write spans to %s: %s.\n"
               "  The lines already written are intact. Make room, or choose another --output.",
               file->fd == STDOUT_FILENO ? "stdout" : file->options.path, strerror(-file->err));
    return file->err;
}

static void free_file(struct tl_exporter *exporter)
{
    struct file_exporter *file = (struct file_exporter *)exporter;

    if (file->fd != STDOUT_FILENO)
        close(file->fd);
    tl_span_maker_free(&file->maker);
    tl_buf_free(&file->line);
    free(file);
}

/* Returns -EEXIST for a file that is not JSON lines, which appending would only spoil.
 * A run that was killed may have left half a line, which must not swallow the next one. */
static int prepare_to_append(int fd, const char *path)
{
    struct stat status;
    char first;
    char last;

    if (fstat(fd, &status) < 0 || !S_ISREG(status.st_mode) || status.st_size == 0)
        return 0;

    int reader TL_CLEANUP(tl_close_fd) = open(path, O_RDONLY | O_CLOEXEC);

    if (reader < 0 || pread(reader, &first, 1, 0) != 1 ||
        pread(reader, &last, 1, status.st_size - 1) != 1)
        return 0;
    if (first != '{' && !tl_is_space(first))
        return -EEXIST;
    return last == '\n' || write(fd, "\n", 1) == 1 ? 0 : -errno;
}

/* As root, following another user's link would let that user choose which file is written. */
static int open_for_spans(const char *path)
{
    struct stat link;
    bool trusted = lstat(path, &link) == 0 && S_ISLNK(link.st_mode) &&
                   (link.st_uid == 0 || link.st_uid == geteuid());

    return open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | (trusted ? 0 : O_NOFOLLOW), 0644);
}

static const char *describe_failure(int err)
{
    if (err == -EEXIST)
        return "it holds something other than spans";
    return err == -ELOOP ? "it is another user's symbolic link, or a loop of them" : strerror(-err);
}

int tl_file_exporter_open(const struct tl_file_options *options, struct tl_exporter **out)
{
    struct file_exporter *file = calloc(1, sizeof *file);

    if (!file)
        return tl_fail(-ENOMEM, "out of memory.");
    file->exporter = (struct tl_exporter){add, flush, free_file};
    file->options = *options;
    file->fd = STDOUT_FILENO;

    if (strcmp(options->path, "-") != 0) {
        file->fd = open_for_spans(options->path);
        file->err = file->fd < 0 ? -errno : prepare_to_append(file->fd, options->path);
    }
    if (file->err) {
        int err = file->err;

        free_file(&file->exporter);
        return tl_fail(err,
                       "cannot write to %s: %s.\n  Give --output a new file, or one of spans, that "
                       "you may write.",
                       options->path, describe_failure(err));
    }
    *out = &file->exporter;
    return 0;
}
