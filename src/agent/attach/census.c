#include "agent/attach/census.h"

#include "agent/attach/procfs.h"
#include "base/array.h"
#include "base/macros.h"

/* A process can become a target by exec, or by being moved to a cgroup. That mostly happens when
 * it is young, so on a large host the older ones take turns at being examined. */
#define YOUNG_ROUNDS 5
#define TURNS_PER_ROUND 250
#define MAX_ROUNDS_BETWEEN_TURNS 10

struct process {
    struct tl_member member;
    uint64_t instance;
    uint64_t fingerprint; /* of its namespace's listeners, when its ports were found */
    uint64_t met_round;
    uint64_t seen_round;
    bool descends; /* from a --pid, if there is any */
    bool matches;
    bool is_member;
};

struct tl_census {
    const struct tl_targets *targets;
    struct tl_networks *networks;
    struct tl_census_visitor visitor;
    struct tl_roots roots;
    struct tl_containers containers;
    struct tl_map processes;  /* by pid */
    struct tl_map in_cgroups; /* in this round */
    uint64_t round;
    uint32_t own_pid;
    uint32_t own_netns;
    bool by_port_alone;
};

static void leave(const struct tl_census *census, struct process *process, bool has_gone)
{
    if (process->is_member && census->visitor.on_leave)
        census->visitor.on_leave(census->visitor.context, &process->member, has_gone);
    process->is_member = false;
    process->member.state = NULL;
}

static bool keep_if_seen(void *value, void *context)
{
    const struct tl_census *census = context;
    struct process *process = value;

    if (process->seen_round == census->round)
        return true;
    leave(census, process, true);
    free(process->member.ports.items);
    free(process);
    return false;
}

static struct process *meet(struct tl_census *census, uint32_t pid, uint64_t started)
{
    const struct tl_census_visitor *visitor = &census->visitor;
    struct process *process = calloc(1, sizeof *process);

    if (!process || tl_map_put(&census->processes, pid, process) < 0) {
        free(process);
        return NULL;
    }
    process->member = (struct tl_member){.pid = pid, .started = started};
    process->met_round = census->round;
    process->is_member = visitor->was_adopted && visitor->was_adopted(visitor->context, pid);

    /* The agent's own reader listens on the metrics port. */
    process->descends = tl_proc_stat(pid).parent != census->own_pid &&
                        (process->is_member || tl_roots_match(&census->roots, pid));
    return process;
}

static struct process *remember(struct tl_census *census, uint32_t pid, uint64_t instance)
{
    struct process *process = tl_map_get(&census->processes, pid);

    if (process && process->instance == instance)
        return process;

    uint64_t started = tl_proc_stat(pid).started;

    if (process && process->member.started != started) {
        tl_map_remove(&census->processes, pid);
        keep_if_seen(process, census);
        process = NULL;
    }
    process = process ? process : meet(census, pid, started);
    if (process)
        process->instance = instance;
    return process;
}

static bool has_turn(const struct tl_census *census, const struct process *process)
{
    size_t rounds =
        tl_min_size(1 + census->processes.count / TURNS_PER_ROUND, MAX_ROUNDS_BETWEEN_TURNS);

    return process->met_round == census->round ||
           (census->round + process->member.pid) % rounds == 0 ||
           (process->met_round > 1 && census->round - process->met_round < YOUNG_ROUNDS);
}

/* Finds the container of a process that is, or may be, a target. */
static bool matches(struct tl_census *census, struct process *process)
{
    const struct tl_targets *targets = census->targets;
    struct tl_member *member = &process->member;

    if (!process->descends ||
        (targets->cgroups.count && !tl_map_get(&census->in_cgroups, member->pid)))
        return false;
    if (has_turn(census, process) || (targets->cgroups.count && !process->is_member)) {
        process->matches = tl_targets_match_exe(targets, member->pid);
        member->container =
            process->matches ? tl_containers_find(&census->containers, member->pid) : NULL;
    }
    return process->matches &&
           tl_targets_match_pod(targets, member->container ? &member->container->identity : NULL);
}

static void note_if_listener(void *context, uint64_t inode)
{
    struct tl_member *member = context;

    for (size_t i = 0; i < member->network->listening.count; i++) {
        const struct tl_listening *listening = &member->network->listening.items[i];

        if (listening->inode == inode && tl_array_reserve(&member->ports, member->ports.count + 1))
            member->ports.items[member->ports.count++] = listening->port;
    }
}

/* A busy server holds many thousands of descriptors, so they are read only after a change. */
static bool find_ports(const struct tl_census *census, struct process *process)
{
    struct tl_member *member = &process->member;
    uint32_t resident = census->by_port_alone ? census->own_pid : member->pid;
    uint32_t netns = census->by_port_alone ? census->own_netns : tl_proc_namespace(resident, "net");

    member->network = netns ? tl_networks_visit(census->networks, netns, resident) : NULL;
    if (member->network && process->fingerprint != member->network->fingerprint) {
        process->fingerprint = member->network->fingerprint;
        member->ports.count = 0;
        if (member->network->listening.count > 0 && tl_proc_namespace(member->pid, "net") == netns)
            tl_proc_each_socket(member->pid, note_if_listener, member);
    }
    return member->network;
}

static bool is_target(struct tl_census *census, struct process *process)
{
    struct tl_member *member = &process->member;

    if (!census->by_port_alone)
        return matches(census, process) && find_ports(census, process);
    if (!find_ports(census, process) || (!process->is_member && member->ports.count == 0))
        return false;
    if (!member->state || has_turn(census, process))
        member->container = tl_containers_find(&census->containers, member->pid);
    return true;
}

static void visit_process(void *context, uint32_t pid, uint64_t instance)
{
    struct tl_census *census = context;
    struct process *process = pid == census->own_pid ? NULL : remember(census, pid, instance);

    if (!process)
        return;
    process->seen_round = census->round;
    if (process->member.container)
        process->member.container->used = true;
    if (is_target(census, process)) {
        process->is_member = true;
        census->visitor.on_member(census->visitor.context, &process->member);
    } else {
        leave(census, process, false);
    }
}

void tl_census_take(struct tl_census *census)
{
    census->round++;
    tl_containers_begin_round(&census->containers);
    tl_targets_list_cgroups(census->targets, &census->in_cgroups);
    tl_proc_each(visit_process, census);
    tl_map_free(&census->in_cgroups);
    tl_map_filter(&census->processes, keep_if_seen, census);
}

void *tl_census_parent_state(const struct tl_census *census, const struct tl_member *member)
{
    const struct process *parent = tl_map_get(&census->processes, tl_proc_stat(member->pid).parent);

    return parent ? parent->member.state : NULL;
}

struct tl_census *tl_census_new(struct tl_networks *networks, struct tl_census_visitor visitor)
{
    const struct tl_targets *targets = networks->targets;
    struct tl_census *census = malloc(sizeof *census);
    uint32_t own_pid = (uint32_t)getpid();

    if (census)
        *census = (struct tl_census){
            .targets = targets,
            .networks = networks,
            .visitor = visitor,
            .roots = tl_roots_of(targets),
            .own_pid = own_pid,
            .own_netns = tl_proc_namespace(own_pid, "net"),
            .by_port_alone = targets->ports.count && !tl_targets_name_processes(targets),
        };
    return census;
}

void tl_census_free(struct tl_census *census)
{
    if (!census)
        return;
    census->round++;
    tl_map_filter(&census->processes, keep_if_seen, census);
    tl_map_free(&census->processes);
    tl_containers_free(&census->containers);
    free(census);
}
