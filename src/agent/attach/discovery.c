#include "agent/attach/discovery.h"

#include <errno.h>

#include "agent/attach/libraries.h"
#include "agent/attach/networks.h"
#include "agent/attach/procfs.h"
#include "base/array.h"
#include "base/buf.h"
#include "base/log.h"

/* What is remembered of each process, so that a scan reads little of those it has met. */
struct process {
    uint32_t pid;
    uint64_t instance;
    uint64_t fingerprint; /* of its namespace's listeners, when `ports` was filled */
    struct {
        uint16_t *items; /* on which it listens */
        size_t count;
        size_t capacity;
    } ports;
    bool seen; /* in this scan */
    bool descends;
    bool in_filter;
    bool tls_settled; /* probed, or beyond probing */
};

struct tl_discovery {
    const struct tl_targets *targets;
    struct tl_probes *probes;
    struct tl_networks networks;
    struct tl_libraries libraries;
    struct tl_map processes;  /* by pid */
    struct tl_map in_cgroups; /* in this scan */
    struct tl_buf news;       /* what this scan has begun to trace */
    uint32_t own_pid;
    uint32_t own_netns;
    size_t servers; /* in this scan */
    int err;
};

struct port_search {
    struct process *process;
    const struct tl_network *network;
};

static bool keep_if_seen(void *value, void *unused)
{
    struct process *process = value;
    bool seen = process->seen;

    (void)unused;
    process->seen = false;
    if (!seen) {
        free(process->ports.items);
        free(process);
    }
    return seen;
}

static struct process *remember(struct tl_discovery *discovery, uint32_t pid, uint64_t instance)
{
    struct process *process = tl_map_get(&discovery->processes, pid);

    if (process && process->instance == instance)
        return process;
    if (!process) {
        process = calloc(1, sizeof *process);
        if (!process || tl_map_put(&discovery->processes, pid, process) < 0) {
            free(process);
            return NULL;
        }
    }
    free(process->ports.items);

    /* The filter follows forks, so it knows a descendant whose parent has already gone. */
    bool in_filter = tl_probes_has_process(discovery->probes, pid);

    *process = (struct process){
        .pid = pid,
        .instance = instance,
        .in_filter = in_filter,
        .descends = in_filter || tl_targets_match_ancestry(discovery->targets, pid),
    };
    return process;
}

static bool matches(const struct tl_discovery *discovery, const struct process *process)
{
    const struct tl_targets *targets = discovery->targets;

    return process->descends &&
           (!targets->cgroups.count || tl_map_get(&discovery->in_cgroups, process->pid)) &&
           tl_targets_match_exe(targets, process->pid);
}

static void set_in_filter(struct tl_discovery *discovery, struct process *process, bool in_filter)
{
    if (process->in_filter != in_filter)
        tl_probes_set_process(discovery->probes, process->pid,
                              in_filter ? &(struct tl_process){0} : NULL);
    process->in_filter = in_filter;
}

static void note_if_listener(void *context, uint64_t inode)
{
    const struct port_search *search = context;
    struct process *process = search->process;

    for (size_t i = 0; i < search->network->listening.count; i++) {
        const struct tl_listening *listening = &search->network->listening.items[i];

        if (listening->inode == inode &&
            tl_array_reserve(&process->ports, process->ports.count + 1))
            process->ports.items[process->ports.count++] = listening->port;
    }
}

/* A busy server holds many thousands of descriptors, so they are read only after a change. */
static void find_ports(struct process *process, const struct tl_network *network)
{
    if (process->fingerprint == network->fingerprint)
        return;
    process->fingerprint = network->fingerprint;
    process->ports.count = 0;
    process->tls_settled = false;
    if (network->listening.count > 0)
        tl_proc_each_socket(process->pid, note_if_listener,
                            &(struct port_search){process, network});
}

static void probe_tls(struct tl_discovery *discovery, struct process *process, bool is_news)
{
    int err = tl_libraries_probe(&discovery->libraries, discovery->probes, process->pid);

    /* It may yet load one, so it is looked at again. */
    process->tls_settled = err != -ENOENT;
    if (err == -ENOENT && is_news)
        tl_log("warning: cannot read the requests of %s (pid %u): it has no OpenSSL with "
               "symbols.\n  Aim the agent at the server that ends TLS, such as nginx.",
               tl_proc_name(process->pid).text, process->pid);
    else if (err && err != -ENOENT)
        discovery->err = err;
}

static void trace_server(struct tl_discovery *discovery, struct process *process,
                         struct tl_network *network)
{
    bool is_news = false;

    discovery->servers++;
    set_in_filter(discovery, process, true);
    for (size_t i = 0; i < process->ports.count; i++) {
        uint16_t port = process->ports.items[i];
        bool fresh = tl_networks_watch(&discovery->networks, network, port);

        if (fresh)
            tl_buf_printf(&discovery->news, "tracing %s (pid %u) on port %u\n",
                          tl_proc_name(process->pid).text, process->pid, port);
        is_news = is_news || fresh;
    }
    if (!process->tls_settled)
        probe_tls(discovery, process, is_news);
}

static void visit_process(void *context, uint32_t pid, uint64_t instance)
{
    struct tl_discovery *discovery = context;
    struct process *process = pid == discovery->own_pid ? NULL : remember(discovery, pid, instance);
    struct tl_network *network = NULL;

    if (!process)
        return;
    process->seen = true;

    if (tl_targets_name_processes(discovery->targets)) {
        set_in_filter(discovery, process, matches(discovery, process));

        uint32_t netns = process->in_filter ? tl_proc_namespace(pid, "net") : 0;

        network = netns ? tl_networks_visit(&discovery->networks, netns, pid) : NULL;
    } else {
        network = tl_networks_visit(&discovery->networks, discovery->own_netns, discovery->own_pid);
        if (network && process->fingerprint != network->fingerprint &&
            tl_proc_namespace(pid, "net") != discovery->own_netns) {
            process->fingerprint = network->fingerprint;
            process->ports.count = 0;
        }
    }
    if (!network)
        return;
    find_ports(process, network);
    if (process->ports.count > 0)
        trace_server(discovery, process, network);
}

void tl_discovery_scan(struct tl_discovery *discovery)
{
    discovery->servers = 0;
    discovery->err = 0;
    tl_buf_clear(&discovery->news);
    tl_targets_list_cgroups(discovery->targets, &discovery->in_cgroups);
    tl_proc_each(visit_process, discovery);
    tl_map_free(&discovery->in_cgroups);
    tl_map_filter(&discovery->processes, keep_if_seen, NULL);

    int err = tl_networks_end_round(&discovery->networks);

    discovery->err = discovery->err ? discovery->err : err;

    /* Only now is it true. */
    for (struct tl_str news = tl_buf_str(&discovery->news); news.len > 0 && !discovery->err;) {
        struct tl_str line = tl_str_split(&news, '\n');

        tl_log("%.*s", (int)line.len, line.data);
    }
}

int tl_discovery_start(const struct tl_discovery_options *options, struct tl_probes *probes,
                       struct tl_discovery **out)
{
    const struct tl_targets *targets = options->targets;
    struct tl_discovery *discovery = calloc(1, sizeof *discovery);

    if (!discovery)
        return tl_fail(-ENOMEM, "out of memory.");
    discovery->targets = discovery->networks.targets = targets;
    discovery->probes = discovery->networks.probes = probes;
    discovery->own_pid = (uint32_t)getpid();
    discovery->own_netns = tl_proc_namespace(discovery->own_pid, "net");
    *out = discovery;

    tl_discovery_scan(discovery);
    if (!discovery->err && discovery->servers == 0)
        tl_log("warning: no process of the target is listening yet. It will be traced when "
               "it appears.");
    return discovery->err;
}

void tl_discovery_free(struct tl_discovery *discovery)
{
    if (!discovery)
        return;
    tl_libraries_free(&discovery->libraries);
    tl_networks_free(&discovery->networks);
    tl_map_filter(&discovery->processes, keep_if_seen, NULL);
    tl_map_free(&discovery->processes);
    tl_buf_free(&discovery->news);
    free(discovery);
}
