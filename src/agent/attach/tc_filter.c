#include "agent/attach/tc_filter.h"

#include <bpf/bpf.h>
#include <bpf/libbpf.h>
#include <errno.h>
#include <linux/pkt_cls.h>
#include <linux/pkt_sched.h>
#include <linux/rtnetlink.h>
#include <string.h>

#include "agent/attach/netlink.h"
#include "base/macros.h"

#define GATE_PREFIX "throughline_"
#define LAST_PRIORITY 16

/* Far from the small handles that other tools assume to be theirs, and replace. */
#define HANDLE_BASE 0x74000000u

static struct bpf_tc_hook hook_of(const struct tl_tc_filter *filter)
{
    LIBBPF_OPTS(bpf_tc_hook, hook, .ifindex = filter->interface,
                .attach_point = filter->direction == TL_INBOUND ? BPF_TC_INGRESS : BPF_TC_EGRESS);

    return hook;
}

void tl_tc_filter_remove(const struct tl_tc_filter *filter)
{
    LIBBPF_OPTS(bpf_tc_opts, options, .handle = filter->handle, .priority = filter->priority);
    struct bpf_tc_hook hook = hook_of(filter);

    if (filter->priority)
        bpf_tc_detach(&hook, &options);
}

static bool is_empty_gateway(uint32_t map_id, enum tl_direction direction)
{
    int map TL_CLEANUP(tl_close_fd) = bpf_map_get_fd_by_id(map_id);
    struct bpf_map_info info = {0};
    uint32_t program_id;

    return map >= 0 && bpf_obj_get_info_by_fd(map, &info, &(uint32_t){sizeof info}) == 0 &&
           info.type == BPF_MAP_TYPE_PROG_ARRAY &&
           bpf_map_lookup_elem(map, &(uint32_t){direction}, &program_id) == -ENOENT;
}

/* False wherever there is doubt. */
static bool is_abandoned_gate(const struct tl_tc_filter *filter)
{
    int program TL_CLEANUP(tl_close_fd) = bpf_prog_get_fd_by_id(filter->handle - HANDLE_BASE);
    uint32_t map_id = 0; /* the first is the one that the code uses */
    struct bpf_prog_info info = {.nr_map_ids = 1, .map_ids = (uintptr_t)&map_id};

    return program >= 0 && bpf_obj_get_info_by_fd(program, &info, &(uint32_t){sizeof info}) == 0 &&
           strncmp(info.name, GATE_PREFIX, strlen(GATE_PREFIX)) == 0 &&
           is_empty_gateway(map_id, filter->direction);
}

struct sweep {
    struct tl_tc_filter place;
    struct tl_tc_filter abandoned[16];
    size_t count;
};

static void on_filter(void *context, const struct nlmsghdr *message)
{
    const struct tcmsg *found = NLMSG_DATA(message);
    struct sweep *sweep = context;
    struct tl_tc_filter filter = sweep->place;

    filter.priority = TC_H_MAJ(found->tcm_info) >> 16;
    filter.handle = found->tcm_handle;
    if (filter.handle > HANDLE_BASE && sweep->count < TL_COUNT(sweep->abandoned) &&
        is_abandoned_gate(&filter))
        sweep->abandoned[sweep->count++] = filter;
}

static void remove_abandoned(const struct tl_tc_filter *place)
{
    uint32_t side = place->direction == TL_INBOUND ? TC_H_MIN_INGRESS : TC_H_MIN_EGRESS;
    struct tcmsg request = {.tcm_ifindex = place->interface,
                            .tcm_parent = TC_H_MAKE(TC_H_CLSACT, side)};
    struct sweep sweep = {.place = *place};

    tl_netlink_dump(NETLINK_ROUTE, RTM_GETTFILTER, &request, sizeof request, on_filter, &sweep);
    for (size_t i = 0; i < sweep.count; i++)
        tl_tc_filter_remove(&sweep.abandoned[i]);
}

struct qdisc_search {
    int interface;
    bool found;
    bool is_clsact;
};

static void on_qdisc(void *context, const struct nlmsghdr *message)
{
    const struct tcmsg *qdisc = NLMSG_DATA(message);
    const struct rtattr *kind = tl_netlink_attribute(message, sizeof *qdisc, TCA_KIND);
    struct qdisc_search *search = context;

    if (qdisc->tcm_ifindex == search->interface && qdisc->tcm_parent == TC_H_CLSACT && kind) {
        search->found = true;
        search->is_clsact = strcmp(RTA_DATA(kind), "clsact") == 0;
    }
}

static int ensure_clsact(struct bpf_tc_hook *hook)
{
    struct qdisc_search search = {.interface = hook->ifindex};
    struct tcmsg all = {0};
    int err = tl_netlink_dump(NETLINK_ROUTE, RTM_GETQDISC, &all, sizeof all, on_qdisc, &search);

    if (search.found)
        return search.is_clsact ? 0 : -EMEDIUMTYPE;
    err = err ? err : bpf_tc_hook_create(hook);
    return err == -EEXIST ? 0 : err;
}

int tl_tc_filter_add(struct tl_tc_filter *filter, int gate)
{
    struct bpf_tc_hook hook = hook_of(filter);
    struct bpf_prog_info info = {0};
    int err = bpf_obj_get_info_by_fd(gate, &info, &(uint32_t){sizeof info});

    err = err ? err : ensure_clsact(&hook);
    if (err)
        return err;
    remove_abandoned(filter);

    /* As early as can be. A priority that holds another kind of filter is refused as invalid. */
    filter->handle = HANDLE_BASE + info.id;
    err = -EINVAL;
    for (uint32_t priority = 1; err == -EINVAL && priority <= LAST_PRIORITY; priority++) {
        LIBBPF_OPTS(bpf_tc_opts, options, .prog_fd = gate, .handle = filter->handle,
                    .priority = priority);

        err = bpf_tc_attach(&hook, &options);
        /* An interface that left the namespace and came back may still have it. */
        err = err == -EEXIST ? 0 : err;
        filter->priority = err ? 0 : priority;
    }
    return err;
}
