#include "agent/attach/hooks.h"

#include "agent/attach/kernel_features.h"
#include "base/macros.h"

#define TLS_PROGRAMS                                                                               \
    "on_handshake", "on_read", "on_read_ex", "on_write", "on_write_ex", "on_write_ex2", "on_return"

enum purpose {
    PACKETS,
    ARRIVAL,
    ESTABLISHED,
    ACCEPT,
    RECEIVE,
    TLS,
    PLAINTEXT,
    CLOSE,
    FORK,
    EXIT,
};

static const struct {
    const char *name;
    unsigned wanted_if;
    const char *without; /* NULL if the agent cannot run without it */
} purposes[] = {
    [PACKETS] = {"packets", 0, NULL},
    [ARRIVAL] = {"arrival", TL_WANTS_XDP, "the time between the driver and tc"},
    [ESTABLISHED] = {"established", 0, "the accept queue"},
    [ACCEPT] = {"accept", 0, "the accept queue"},
    [RECEIVE] = {"receive", TL_WANTS_TLS, NULL},
    [TLS] = {"TLS", TL_WANTS_TLS, NULL},
    [PLAINTEXT] = {"plaintext", TL_WANTS_PLAINTEXT, NULL},
    [CLOSE] = {"close", 0, NULL},
    [FORK] = {"fork", 0, "a new worker's first second"},
    [EXIT] = {"exit", 0, NULL},
};

/* The best for each purpose comes first. */
static const struct hook {
    enum purpose purpose;
    unsigned needs;
    const char *name;
    const char *programs[8];
} all[] = {
    {PACKETS, TL_HAS_TCX, "tcx", {"on_ingress", "on_egress"}},
    {PACKETS, 0, "classic tc", {"on_ingress", "on_egress", "throughline_in", "throughline_out"}},
    {ARRIVAL, 0, "XDP", {"on_arrival"}},
    {ESTABLISHED, 0, "tracepoint inet_sock_set_state", {"on_state_change"}},
    {ACCEPT, 0, "kprobe security_sock_graft", {"on_graft"}},
    {ACCEPT, 0, "tracepoint sys_exit", {"on_syscall_exit"}},
    {RECEIVE, 0, "tracepoint sock_recv_length", {"on_receive"}},
    {RECEIVE, 0, "kprobe tcp_recvmsg, tracepoint tcp_rcv_space_adjust", {"on_recvmsg", "on_copy"}},
    {RECEIVE, 0, "tracepoint tcp_rcv_space_adjust", {"on_copy"}},
    {TLS, TL_HAS_UPROBE_MULTI, "uprobe_multi", {TLS_PROGRAMS}},
    {TLS, 0, "uprobe events", {TLS_PROGRAMS}},
    {PLAINTEXT, 0, "tracepoints sys_enter and sys_exit", {"on_plain_enter", "on_plain_exit"}},
    {CLOSE, 0, "tracepoint tcp_destroy_sock", {"on_destroy"}},
    {FORK, 0, "tracepoint sched_process_fork", {"on_fork"}},
    {EXIT, 0, "tracepoint sched_process_exit", {"on_process_exit"}},
};

_Static_assert(TL_COUNT(all) <= 8 * sizeof(tl_hook_set), "each hook has a bit");
_Static_assert(TL_COUNT(purposes) <= TL_MAX_HOOKS, "each purpose can be described");

static tl_hook_set bit_of(const struct hook *hook)
{
    return hook ? 1u << (hook - all) : 0;
}

static bool hold(unsigned needs, unsigned conditions)
{
    return (needs & conditions) == needs;
}

static const struct hook *first_for(size_t purpose, tl_hook_set hooks)
{
    for (const struct hook *hook = all; hook < all + TL_COUNT(all); hook++) {
        if (hook->purpose == purpose && hooks & bit_of(hook))
            return hook;
    }
    return NULL;
}

tl_hook_set tl_hooks_possible(unsigned conditions, const struct bpf_object *object,
                              const struct btf *kernel_types)
{
    tl_hook_set hooks = 0;

    for (const struct hook *hook = all; hook < all + TL_COUNT(all); hook++) {
        bool possible = hold(hook->needs | purposes[hook->purpose].wanted_if, conditions);

        for (const char *const *name = hook->programs; possible && *name; name++) {
            const struct bpf_program *program = bpf_object__find_program_by_name(object, *name);

            possible = tl_kernel_offers(kernel_types, bpf_program__section_name(program));
        }
        hooks |= possible ? bit_of(hook) : 0;
    }
    return hooks;
}

tl_hook_set tl_hooks_best(tl_hook_set possible)
{
    tl_hook_set best = 0;

    for (size_t purpose = 0; purpose < TL_COUNT(purposes); purpose++)
        best |= bit_of(first_for(purpose, possible));
    return best;
}

const char *tl_hooks_lack(unsigned conditions, tl_hook_set hooks)
{
    for (size_t i = 0; i < TL_COUNT(purposes); i++) {
        if (hold(purposes[i].wanted_if, conditions) && !purposes[i].without && !first_for(i, hooks))
            return purposes[i].name;
    }
    return NULL;
}

void tl_hooks_select(tl_hook_set hooks, struct bpf_object *object)
{
    struct bpf_program *program;

    bpf_object__for_each_program (program, object)
        bpf_program__set_autoload(program, false);
    for (const struct hook *hook = all; hook < all + TL_COUNT(all); hook++) {
        for (const char *const *name = hook->programs; hooks & bit_of(hook) && *name; name++)
            bpf_program__set_autoload(bpf_object__find_program_by_name(object, *name), true);
    }
}

unsigned tl_hooks_conditions(tl_hook_set hooks)
{
    unsigned conditions = 0;

    for (const struct hook *hook = all; hook < all + TL_COUNT(all); hook++)
        conditions |= hooks & bit_of(hook) ? hook->needs | purposes[hook->purpose].wanted_if : 0;
    return conditions;
}

size_t tl_hooks_describe(unsigned conditions, tl_hook_set hooks, struct tl_hook out[TL_MAX_HOOKS])
{
    size_t count = 0;

    for (size_t i = 0; i < TL_COUNT(purposes); i++) {
        const struct hook *hook = first_for(i, hooks);

        if (hold(purposes[i].wanted_if, conditions))
            out[count++] = (struct tl_hook){purposes[i].name, hook ? hook->name : NULL,
                                            purposes[i].without ?: "every request"};
    }
    return count;
}
