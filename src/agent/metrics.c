#include "agent/metrics.h"

#include <errno.h>
#include <inttypes.h>
#include <microhttpd.h>

#include "base/buf.h"
#include "base/clock.h"
#include "base/log.h"

#define MOST_CLIENTS 16
#define CLIENT_BYTES 8192
#define CLIENT_LIFE_NS (5 * TL_SECOND)

/* However many clients there are, the ring's reader pays for them no more often than this. */
#define SERVE_EVERY_NS (10 * TL_MS)

/* The library times out only silence, and a client that drips bytes is never silent. */
struct client {
    int fd;
    int64_t ends_ns; /* 0 for a free slot */
};

struct tl_metrics {
    struct MHD_Daemon *daemon;
    const struct tl_counts *counts;
    struct client clients[MOST_CLIENTS];
    struct tl_buf text;
    int64_t served_ns;
};

static void add_counter(struct tl_buf *text, const char *name, uint64_t value)
{
    tl_buf_printf(text,
                  "# HELP throughline_agent_%s_total The agent's count of %s.\n"
                  "# TYPE throughline_agent_%s_total counter\n"
                  "throughline_agent_%s_total %" PRIu64 "\n",
                  name, name, name, name, value);
}

/* Returns the status. */
static unsigned write_answer(struct tl_metrics *metrics, const char *method, const char *path)
{
    tl_buf_clear(&metrics->text);
    if (strcmp(path, "/metrics") != 0) {
        tl_buf_add_text(&metrics->text, "The counts are at /metrics.\n");
        return MHD_HTTP_NOT_FOUND;
    }
    if (strcmp(method, "GET") != 0 && strcmp(method, "HEAD") != 0)
        return MHD_HTTP_METHOD_NOT_ALLOWED;

#define ADD_COUNTER(name) add_counter(&metrics->text, #name, metrics->counts->name);
    TL_COUNTS(ADD_COUNTER)
#undef ADD_COUNTER
    return MHD_HTTP_OK;
}

/* It answers at the end of the head, so no body is ever read. The library fixes its signature. */
static enum MHD_Result answer(void *context, struct MHD_Connection *connection, const char *path,
                              const char *method, const char *version, const char *body,
                              size_t *body_len, // NOLINT(readability-non-const-parameter)
                              void **state)
{
    struct tl_metrics *metrics = context;
    unsigned status = write_answer(metrics, method, path);
    struct MHD_Response *response = MHD_create_response_from_buffer(
        metrics->text.len, metrics->text.data, MHD_RESPMEM_MUST_COPY);

    (void)version, (void)body, (void)body_len, (void)state;
    if (!response)
        return MHD_NO;
    MHD_add_response_header(response, "Content-Type", "text/plain; version=0.0.4; charset=utf-8");
    MHD_add_response_header(response, "Allow", "GET, HEAD");
    MHD_add_response_header(response, "Connection", "close");

    enum MHD_Result result =
        metrics->text.failed ? MHD_NO : MHD_queue_response(connection, status, response);

    MHD_destroy_response(response);
    return result;
}

static void note_client(void *context, struct MHD_Connection *connection, void **slot,
                        enum MHD_ConnectionNotificationCode change)
{
    struct tl_metrics *metrics = context;

    if (change == MHD_CONNECTION_NOTIFY_CLOSED) {
        if (*slot)
            *(struct client *)*slot = (struct client){0};
        return;
    }
    for (size_t i = 0; !*slot && i < MOST_CLIENTS; i++) {
        if (metrics->clients[i].ends_ns)
            continue;
        metrics->clients[i] = (struct client){
            MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd,
            metrics->served_ns + CLIENT_LIFE_NS};
        *slot = &metrics->clients[i];
    }
}

static int listen_at(const union tl_address *address)
{
    int fd = socket(address->any.sa_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);

    if (fd >= 0 && setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
        bind(fd, &address->any, sizeof *address) == 0 && listen(fd, 4 * MOST_CLIENTS) == 0)
        return fd;

    int err = -errno;

    tl_close_fd(&fd);
    return err;
}

int tl_metrics_open(const union tl_address *address, const char *name, struct tl_metrics **out)
{
    int fd = listen_at(address);

    if (fd < 0)
        return tl_fail(fd,
                       "cannot serve metrics at %s: %s.\n"
                       "  Give --metrics an address of this host, and a port that is free.",
                       name, strerror(-fd));

    struct tl_metrics *metrics = calloc(1, sizeof *metrics);
    struct MHD_OptionItem settings[] = {
        {MHD_OPTION_LISTEN_SOCKET, fd, NULL},
        {MHD_OPTION_CONNECTION_LIMIT, MOST_CLIENTS, NULL},
        {MHD_OPTION_CONNECTION_MEMORY_LIMIT, CLIENT_BYTES, NULL},
        {MHD_OPTION_END, 0, NULL},
    };

    /* A date would make the C library open the time zone's file, which the filter forbids. */
    if (metrics)
        metrics->daemon =
            MHD_start_daemon(MHD_USE_EPOLL | MHD_USE_SUPPRESS_DATE_NO_CLOCK, 0, NULL, NULL, answer,
                             metrics, MHD_OPTION_ARRAY, settings, MHD_OPTION_NOTIFY_CONNECTION,
                             note_client, metrics, MHD_OPTION_END);
    if (!metrics || !metrics->daemon) {
        free(metrics);
        return tl_fail(-ENOMEM, "cannot serve metrics at %s: out of memory or descriptors.", name);
    }
    *out = metrics;
    return 0;
}

void tl_metrics_free(struct tl_metrics *metrics)
{
    if (!metrics)
        return;
    MHD_stop_daemon(metrics->daemon);
    tl_buf_free(&metrics->text);
    free(metrics);
}

void tl_metrics_serve(struct tl_metrics *metrics, const struct tl_counts *counts)
{
    int64_t now_ns = tl_clock_ns(CLOCK_MONOTONIC);

    if (now_ns - metrics->served_ns < SERVE_EVERY_NS)
        return;
    metrics->served_ns = now_ns;
    metrics->counts = counts;
    MHD_run(metrics->daemon);
    for (size_t i = 0; i < MOST_CLIENTS; i++) {
        if (metrics->clients[i].ends_ns && now_ns >= metrics->clients[i].ends_ns)
            shutdown(metrics->clients[i].fd, SHUT_RDWR);
    }
}
