#include "agent/doctor/doctor.h"

#include <errno.h>

#include "agent/attach/files.h"
#include "agent/attach/obstacle.h"
#include "agent/doctor/host.h"
#include "base/array.h"
#include "base/log.h"

struct servers {
    struct tl_server *items;
    size_t count;
    size_t capacity;
};

struct examination {
    const struct tl_paths *symbols;
    struct tl_server *server;
    bool denied;
};

static void add_port(struct tl_server *server, uint16_t port)
{
    size_t at = 0;

    while (at < server->port_count && server->ports[at] < port)
        at++;
    if (server->port_count == TL_COUNT(server->ports) || server->ports[at] == port)
        return;
    memmove(&server->ports[at + 1], &server->ports[at], (server->port_count++ - at) * sizeof port);
    server->ports[at] = port;
}

static bool is_same_server(const struct tl_server *a, const struct tl_server *b)
{
    return a->netns == b->netns && memcmp(a->ports, b->ports, sizeof a->ports) == 0 &&
           strcmp(a->program.text, b->program.text) == 0;
}

static void on_member(void *context, struct tl_member *member)
{
    struct servers *servers = context;

    if (member->ports.count == 0 || !tl_array_reserve(servers, servers->count + 1))
        return;

    struct tl_server *added = &servers->items[servers->count];
    struct tl_server *server = servers->items;

    *added = (struct tl_server){tl_proc_program(member->pid), .netns = member->network->netns};
    for (size_t i = 0; i < member->ports.count; i++)
        add_port(added, member->ports.items[i]);
    while (!is_same_server(server, added))
        server++;
    servers->count += server == added;
    if (server->processes++ == 0 || member->started < server->started) {
        server->pid = member->pid;
        server->started = member->started;
        if (member->container)
            server->identity = member->container->identity;
    }
}

static int find_servers(const struct tl_targets *targets, struct servers *servers)
{
    struct tl_networks networks TL_CLEANUP(tl_networks_free) = {.targets = targets};
    struct tl_census *census = tl_census_new(
        &networks, (struct tl_census_visitor){.on_member = on_member, .context = servers});

    if (!census)
        return tl_fail(-ENOMEM, "out of memory.");
    tl_census_take(census);
    tl_census_free(census);
    return tl_networks_end_round(&networks);
}

static void examine_file(void *context, const struct tl_mapping *mapping)
{
    struct examination *examination = context;
    struct tl_server *server = examination->server;
    int fd TL_CLEANUP(tl_close_fd) = tl_open_mapping(server->pid, mapping);
    struct tl_probed_file file = {.path = tl_printable(mapping->path)};

    examination->denied = examination->denied || fd == -EPERM || fd == -EACCES;
    if (fd >= 0 && server->file_count < TL_COUNT(server->files) &&
        tl_symbols_find(fd, server->pid, examination->symbols, &file.code) == 0)
        server->files[server->file_count++] = file;
}

static void report_unreadable(struct tl_report *report, struct tl_server *server,
                              const struct tl_paths *symbols)
{
    struct tl_obstacle obstacle = tl_find_obstacle(server->pid, symbols);
    char detail[sizeof obstacle.cause + 128];

    snprintf(detail, sizeof detail,
             "No requests, only each connection's TCP handshake, queues and RTT: %s.",
             obstacle.cause);
    server->reads = "connections";
    server->obstacle = obstacle.name;
    tl_report_server(report, server,
                     (struct tl_finding){TL_VERDICT_LIMITED, detail, obstacle.remedy});
}

static void report_server(struct tl_report *report, struct tl_server *server,
                          const struct tl_discovery_options *options)
{
    struct examination examination = {&options->tls_symbols, .server = server};
    struct tl_finding finding = {.verdict = TL_VERDICT_OK};

    if (!options->no_tls &&
        tl_proc_each_code_file(server->pid, examine_file, &examination) == -EACCES)
        examination.denied = true;

    if (options->no_tls) {
        server->reads = "plaintext";
        finding.detail = "Requests that are not encrypted would be read at the socket.";
    } else if (server->file_count > 0) {
        server->reads = "tls";
        finding.detail = "Requests would be read in its TLS library.";
    } else if (examination.denied) {
        server->reads = "unknown";
        finding = (struct tl_finding){TL_VERDICT_LIMITED, "Its code cannot be opened by this user.",
                                      "Run doctor as root."};
    } else {
        report_unreadable(report, server, &options->tls_symbols);
        return;
    }
    tl_report_server(report, server, finding);
}

static void check_servers(struct tl_report *report, size_t count)
{
    struct tl_finding finding = {.verdict = TL_VERDICT_OK};
    char detail[64];

    snprintf(detail, sizeof detail, "%zu listening", count);
    finding.detail = detail;
    if (!tl_sees_every_process())
        finding.remedy = "Other users' servers may be hidden. Run doctor as root to see them.";
    else if (count == 0)
        finding.remedy = "The agent would wait for one. In a container, it needs the host's pid "
                         "namespace to see any.";
    finding.verdict = finding.remedy ? TL_VERDICT_LIMITED : TL_VERDICT_OK;
    tl_report_check(report, "check", "servers", finding);
}

static void check_pod_logs(struct tl_report *report)
{
    struct tl_finding finding = {TL_VERDICT_OK, .detail = "named from " TL_KUBELET_LOGS "/pods"};

    if (access(TL_KUBELET_LOGS "/pods", R_OK) < 0)
        finding = (struct tl_finding){
            TL_VERDICT_LIMITED, TL_KUBELET_LOGS "/pods cannot be read, so no pod can match",
            "Mount the node's " TL_KUBELET_LOGS "/pods and " TL_KUBELET_LOGS "/containers."};
    tl_report_check(report, "check", "pods", finding);
}

int tl_doctor(const struct tl_discovery_options *discovery, const struct tl_probe_options *probes,
              bool json)
{
    struct tl_report report = {.json = json};
    struct servers servers = {0};
    int err = tl_targets_check(discovery->targets);

    err = err ? err : tl_symbols_check(&discovery->tls_symbols);
    err = err ? err : find_servers(discovery->targets, &servers);
    if (!err) {
        tl_check_host(&report, probes);
        if (discovery->targets->pods.count > 0)
            check_pod_logs(&report);
        check_servers(&report, servers.count);
        for (size_t i = 0; i < servers.count; i++)
            report_server(&report, &servers.items[i], discovery);
        err = tl_buf_flush(&report.out, STDOUT_FILENO);
        if (err)
            tl_log("cannot write the report: %s.", strerror(-err));
    }
    free(servers.items);
    tl_buf_free(&report.out);
    return err || !report.failed ? err : -ENOTSUP;
}
