#include "agent/attach/discovery.h"

#include <errno.h>

#include "agent/attach/census.h"
#include "agent/attach/libraries.h"
#include "agent/attach/obstacle.h"
#include "agent/attach/procfs.h"
#include "agent/attach/symbols.h"
#include "base/buf.h"
#include "base/log.h"

/* What has been done for one target process. */
struct traced {
    struct tl_process entry; /* in the filter */
    bool in_filter;
    struct tl_library_list libraries;
    uint64_t code_stamp; /* when they were found */
    bool unreadable;
    bool warned;
};

struct tl_discovery {
    struct tl_discovery_options options;
    struct tl_probes *probes;
    struct tl_census *census;
    struct tl_networks networks;
    struct tl_libraries libraries;
    uint32_t identities; /* given out so far */
    struct tl_buf news;  /* what this scan has begun to trace */
    size_t servers;      /* in this scan */
    int err;
};

/* The filter follows forks, so it knows a descendant whose parent has already gone. */
static bool was_adopted(void *context, uint32_t pid)
{
    const struct tl_discovery *discovery = context;

    return tl_probes_has_process(discovery->probes, pid);
}

static void on_leave(void *context, struct tl_member *member, bool has_gone)
{
    struct tl_discovery *discovery = context;
    struct traced *traced = member->state;

    /* The kernel has removed one that has gone, and its id may be a new target's by now. */
    if (!has_gone)
        tl_probes_set_process(discovery->probes, member->pid, NULL);
    if (traced)
        tl_libraries_release(&traced->libraries);
    free(traced);
}

static uint32_t identity_of(struct tl_discovery *discovery, struct tl_container *container)
{
    if (!container || !discovery->options.on_identity)
        return 0;
    if (!container->identity.identity) {
        container->identity.event.type = TL_EVENT_IDENTITY;
        container->identity.identity = ++discovery->identities;
        discovery->options.on_identity(discovery->options.context, &container->identity);
    }
    return container->identity.identity;
}

static void update_filter(struct tl_discovery *discovery, const struct tl_member *member)
{
    struct traced *traced = member->state;
    struct tl_process entry = {.identity = identity_of(discovery, member->container),
                               .unreadable = traced->unreadable};

    if (traced->in_filter && memcmp(&entry, &traced->entry, sizeof entry) == 0)
        return;
    traced->entry = entry;
    traced->in_filter = tl_probes_set_process(discovery->probes, member->pid, &entry) == 0;

    /* Had it ended first, nothing would take it out before its id passed to a stranger. */
    if (!tl_proc_is_running(member->pid, member->started))
        tl_probes_set_process(discovery->probes, member->pid, NULL);
}

/* Returns true if any of its ports is newly traced. */
static bool watch_ports(struct tl_discovery *discovery, const struct tl_member *member)
{
    bool is_news = false;

    for (size_t i = 0; i < member->ports.count; i++) {
        if (!tl_networks_watch(&discovery->networks, member->network, member->ports.items[i]))
            continue;
        tl_buf_printf(&discovery->news, "tracing %s (pid %u) on port %u\n",
                      tl_proc_name(member->pid).text, member->pid, member->ports.items[i]);
        is_news = true;
    }
    return is_news;
}

static void probe_tls(struct tl_discovery *discovery, const struct tl_member *member)
{
    struct traced *traced = member->state;
    uint64_t stamp = tl_proc_code_stamp(member->pid) + discovery->libraries.rewrites;

    if (stamp == traced->code_stamp)
        return;
    traced->code_stamp = stamp;

    int err = tl_libraries_probe(&discovery->libraries, member->pid, &traced->libraries);

    traced->unreadable = err != 0;
    if (err && err != -ENOENT)
        discovery->err = err;
    if (!err && traced->warned) {
        tl_buf_printf(&discovery->news, "tracing TLS in %s (pid %u) from now on\n",
                      tl_proc_name(member->pid).text, member->pid);
        traced->warned = false;
    }
}

static void warn_of_unreadable(const struct tl_discovery *discovery, uint32_t pid)
{
    struct tl_obstacle obstacle = tl_find_obstacle(pid, &discovery->options.tls_symbols);

    tl_log("warning: cannot trace TLS in %s (pid %u): %s.\n  %s\n"
           "  Each connection's TCP figures are still reported. To see what can be traced: "
           "throughline-agent doctor --pid %u",
           tl_proc_program(pid).text, pid, obstacle.cause, obstacle.remedy, pid);
}

static void on_member(void *context, struct tl_member *member)
{
    struct tl_discovery *discovery = context;
    struct traced *traced = member->state ? member->state : calloc(1, sizeof *traced);
    bool is_server = member->ports.count > 0;

    if (!traced)
        return;
    member->state = traced;
    discovery->servers += is_server;

    if (!discovery->options.no_tls && (is_server || traced->code_stamp)) {
        probe_tls(discovery, member);
    } else if (!traced->in_filter || traced->unreadable) {
        /* A worker that never listens may be handed its connections. It is as its parent is. */
        const struct traced *parent = tl_census_parent_state(discovery->census, member);

        traced->unreadable = parent && parent->unreadable;
    }
    update_filter(discovery, member);
    if (watch_ports(discovery, member) && traced->unreadable && !discovery->err) {
        warn_of_unreadable(discovery, member->pid);
        traced->warned = true;
    }
}

void tl_discovery_scan(struct tl_discovery *discovery)
{
    discovery->servers = 0;
    discovery->err = 0;
    tl_buf_clear(&discovery->news);
    tl_libraries_end_round(&discovery->libraries);
    tl_census_take(discovery->census);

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
    int err = tl_symbols_check(&options->tls_symbols);

    if (err)
        return err;

    struct tl_discovery *discovery = calloc(1, sizeof *discovery);

    if (!discovery)
        return tl_fail(-ENOMEM, "out of memory.");
    *out = discovery;
    discovery->options = *options;
    discovery->probes = probes;
    discovery->networks = (struct tl_networks){.targets = options->targets, .probes = probes};
    discovery->libraries =
        (struct tl_libraries){.probes = probes, .symbols = &discovery->options.tls_symbols};
    discovery->census =
        tl_census_new(&discovery->networks,
                      (struct tl_census_visitor){was_adopted, on_member, on_leave, discovery});
    if (!discovery->census)
        return tl_fail(-ENOMEM, "out of memory.");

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
    tl_census_free(discovery->census);
    tl_libraries_free(&discovery->libraries);
    tl_networks_free(&discovery->networks);
    tl_buf_free(&discovery->news);
    free(discovery);
}
