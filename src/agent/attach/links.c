#include "agent/attach/links.h"

#include <bpf/bpf.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/if_link.h>
#include <linux/perf_event.h>
#include <stdalign.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>

#include "base/macros.h"

#define UPROBE_EVENT_TYPE "/sys/bus/event_source/devices/uprobe/type"

enum {
    ATTACH_TCX_INGRESS = 46,
    ATTACH_TCX_EGRESS = 47,
    TCX_FIRST = 1 << 3,
};

struct uprobe_link_attr {
    uint32_t program, target, attach_type, link_flags;
    uint64_t path, offsets, counter_offsets, cookies;
    uint32_t count, on_return, pid, reserved;
};

int tl_link_tcx(int program, int interface, enum tl_direction direction)
{
    /* First, so that a program which redirects packets cannot hide them. */
    LIBBPF_OPTS(bpf_link_create_opts, options, .flags = TCX_FIRST);
    int type = direction == TL_INBOUND ? ATTACH_TCX_INGRESS : ATTACH_TCX_EGRESS;

    return bpf_link_create(program, interface, (enum bpf_attach_type)type, &options);
}

int tl_link_xdp(int program, int interface)
{
    /* The generic mode copies packets, and runs hardly sooner than tc. */
    LIBBPF_OPTS(bpf_link_create_opts, options, .flags = XDP_FLAGS_DRV_MODE);

    return bpf_link_create(program, interface, BPF_XDP, &options);
}

int tl_link_uprobe_multi(int program, const struct tl_uprobes *uprobes)
{
    struct uprobe_link_attr attr = {
        .program = (uint32_t)program,
        .attach_type = TL_ATTACH_UPROBE_MULTI,
        .path = (uintptr_t)uprobes->path,
        .offsets = (uintptr_t)uprobes->offsets,
        .count = (uint32_t)uprobes->count,
        .on_return = uprobes->on_return,
    };
    int link = (int)syscall(SYS_bpf, BPF_LINK_CREATE, &attr, sizeof attr);

    return link < 0 ? -errno : link;
}

static int uprobe_event_type(void)
{
    int file TL_CLEANUP(tl_close_fd) = open(UPROBE_EVENT_TYPE, O_RDONLY | O_CLOEXEC);
    char text[16] = "";

    return file < 0 || read(file, text, sizeof text - 1) <= 0 ? -ENOTSUP
                                                              : (int)strtol(text, NULL, 10);
}

static int open_event(int program, const struct perf_event_attr *attr)
{
    /* The event names one CPU, but its program runs on all. */
    int event = (int)syscall(SYS_perf_event_open, attr, -1, 0, -1, PERF_FLAG_FD_CLOEXEC);

    if (event >= 0 && ioctl(event, PERF_EVENT_IOC_SET_BPF, program) == 0)
        return event;

    int err = -errno;

    tl_close_fd(&event);
    return err;
}

/* Makes one descriptor of many: a socket holds those sent to it open, until it is closed. */
static int bundle(const int *fds, size_t count)
{
    alignas(struct cmsghdr) char control[CMSG_SPACE(TL_MAX_UPROBES * sizeof *fds)] = "";
    struct msghdr message = {.msg_control = control,
                             .msg_controllen = CMSG_SPACE(count * sizeof *fds)};
    struct cmsghdr *header = (struct cmsghdr *)control;
    int ends[2];

    *header = (struct cmsghdr){CMSG_LEN(count * sizeof *fds), SOL_SOCKET, SCM_RIGHTS};
    memcpy(CMSG_DATA(header), fds, count * sizeof *fds);
    if (socketpair(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0, ends) < 0)
        return -errno;

    int err = sendmsg(ends[0], &message, 0) < 0 ? -errno : 0;

    close(ends[0]);
    if (err)
        close(ends[1]);
    return err ? err : ends[1];
}

int tl_link_uprobe_events(int program, const struct tl_uprobes *uprobes)
{
    int events[TL_MAX_UPROBES];
    int type = uprobe_event_type();
    int result = uprobes->count > TL_COUNT(events) ? -E2BIG : type;
    size_t count = 0;

    while (result >= 0 && count < uprobes->count) {
        struct perf_event_attr attr = {.type = (uint32_t)type,
                                       .size = sizeof attr,
                                       .config = uprobes->on_return,
                                       .uprobe_path = (uintptr_t)uprobes->path,
                                       .probe_offset = uprobes->offsets[count]};

        result = events[count++] = open_event(program, &attr);
    }
    result = result < 0 ? result : bundle(events, count);
    while (count > 0)
        tl_close_fd(&events[--count]);
    return result;
}
