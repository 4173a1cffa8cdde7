#include "agent/attach/interfaces.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/rtnetlink.h>
#include <sched.h>
#include <stdalign.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include "agent/attach/procfs.h"
#include "base/array.h"
#include "base/macros.h"

static void detach(struct tl_interface *interface)
{
    tl_close_fd(&interface->links[0]);
    tl_close_fd(&interface->links[1]);
}

void tl_interfaces_free(struct tl_interfaces *interfaces)
{
    for (size_t i = 0; i < interfaces->count; i++)
        detach(&interfaces->items[i]);
    free(interfaces->items);
    *interfaces = (struct tl_interfaces){0};
}

static int ensure_attached(struct tl_interfaces *interfaces, const struct tl_probes *probes,
                           int index)
{
    for (size_t i = 0; i < interfaces->count; i++) {
        if (interfaces->items[i].index == index) {
            interfaces->items[i].present = true;
            return 0;
        }
    }
    if (!tl_array_reserve(interfaces, interfaces->count + 1))
        return -ENOMEM;

    struct tl_interface added = {
        .index = index,
        .links = {tl_probes_attach_interface(probes, index, true),
                  tl_probes_attach_interface(probes, index, false)},
        .present = true,
    };
    int err = (int)tl_min(tl_min(added.links[0], added.links[1]), 0);

    interfaces->items[interfaces->count++] = added;
    return err == -ENODEV ? 0 : err;
}

/* The packets of a bridge's or a bond's member pass its master too. */
static bool has_master(const struct nlmsghdr *message)
{
    int len = (int)IFLA_PAYLOAD(message);

    for (struct rtattr *at = IFLA_RTA(NLMSG_DATA(message)); RTA_OK(at, len);
         at = RTA_NEXT(at, len)) {
        if (at->rta_type == IFLA_MASTER)
            return true;
    }
    return false;
}

/* Returns 0 if it saw the whole list, and sets *err to the first failure to attach. */
static int attach_to_all(struct tl_interfaces *interfaces, const struct tl_probes *probes, int *err)
{
    struct {
        struct nlmsghdr header;
        struct ifinfomsg link;
    } request = {
        .header = {sizeof request, RTM_GETLINK, .nlmsg_flags = NLM_F_REQUEST | NLM_F_DUMP}};
    int fd TL_CLEANUP(tl_close_fd) = socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC, NETLINK_ROUTE);
    alignas(struct nlmsghdr) char reply[32768];

    if (fd < 0 || send(fd, &request, sizeof request, 0) < 0)
        return -errno;
    for (ssize_t len; (len = recv(fd, reply, sizeof reply, 0)) > 0;) {
        for (struct nlmsghdr *at = (void *)reply; NLMSG_OK(at, len); at = NLMSG_NEXT(at, len)) {
            if (at->nlmsg_type != RTM_NEWLINK)
                return at->nlmsg_type == NLMSG_DONE ? 0 : -EIO;
            if (has_master(at))
                continue;

            const struct ifinfomsg *link = NLMSG_DATA(at);
            int result = ensure_attached(interfaces, probes, link->ifi_index);

            *err = *err ? *err : result;
        }
    }
    return -EIO;
}

static int update_here(struct tl_interfaces *interfaces, const struct tl_probes *probes)
{
    int attach_err = 0;

    for (size_t i = 0; i < interfaces->count; i++)
        interfaces->items[i].present = false;

    int err = attach_to_all(interfaces, probes, &attach_err);

    for (size_t i = interfaces->count; !err && i > 0; i--) {
        if (!interfaces->items[i - 1].present) {
            detach(&interfaces->items[i - 1]);
            tl_array_remove(interfaces, i - 1, 1);
        }
    }
    return err ? err : attach_err;
}

int tl_interfaces_update(struct tl_interfaces *interfaces, const struct tl_probes *probes,
                         uint32_t pid, uint32_t netns)
{
    int home TL_CLEANUP(tl_close_fd) = open("/proc/self/ns/net", O_RDONLY | O_CLOEXEC);
    int there TL_CLEANUP(tl_close_fd) =
        open(tl_proc_path(pid, "ns/net").text, O_RDONLY | O_CLOEXEC);
    struct stat status;

    /* The process may have gone, or moved, since it was seen. */
    if (there < 0 || fstat(there, &status) < 0 || status.st_ino != netns)
        return 0;
    if (netns == tl_proc_namespace((uint32_t)getpid(), "net"))
        return update_here(interfaces, probes);
    if (home < 0 || setns(there, CLONE_NEWNET) < 0)
        return -errno;

    int err = update_here(interfaces, probes);

    /* Carrying on in the wrong namespace would change what a bare --port means. */
    if (setns(home, CLONE_NEWNET) < 0)
        abort();
    return err;
}
