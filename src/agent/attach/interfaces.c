#include "agent/attach/interfaces.h"

#include <errno.h>
#include <linux/rtnetlink.h>

#include "agent/attach/netlink.h"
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

struct update {
    struct tl_interfaces *interfaces;
    const struct tl_probes *probes;
    int err; /* the first failure to attach */
};

static void on_link(void *context, const struct nlmsghdr *message)
{
    const struct ifinfomsg *link = NLMSG_DATA(message);
    struct update *update = context;
    int err = has_master(message)
                  ? 0
                  : ensure_attached(update->interfaces, update->probes, link->ifi_index);

    update->err = update->err ? update->err : err;
}

int tl_interfaces_update(struct tl_interfaces *interfaces, const struct tl_probes *probes)
{
    struct update update = {interfaces, probes, 0};
    struct ifinfomsg all = {0};

    for (size_t i = 0; i < interfaces->count; i++)
        interfaces->items[i].present = false;

    int err = tl_netlink_dump(NETLINK_ROUTE, RTM_GETLINK, &all, sizeof all, on_link, &update);

    for (size_t i = interfaces->count; !err && i > 0; i--) {
        if (!interfaces->items[i - 1].present) {
            detach(&interfaces->items[i - 1]);
            tl_array_remove(interfaces, i - 1, 1);
        }
    }
    return err ? err : update.err;
}
