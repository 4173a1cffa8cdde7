/* The packet probes on the interfaces of one network namespace. */
#pragma once

#include "agent/attach/probes.h"
#include "agent/attach/tc_filter.h"

struct tl_interfaces {
    struct tl_interface {
        int index;
        int links[2]; /* by enum tl_direction, as are the filters that stand in for them */
        struct tl_tc_filter filters[2];
        int xdp_link;
        bool present;
    } * items;
    size_t count;
    size_t capacity;
    bool holds_netns; /* the way back to the filters, if there are any */
    int netns;
};

/* Attaches to the new interfaces of the calling thread's namespace, and forgets those that have
 * gone. Returns the first failure; an interface that failed is not tried again. */
int tl_interfaces_update(struct tl_interfaces *interfaces, const struct tl_probes *probes);

/* Detaches from all, from whichever namespace it is called. */
void tl_interfaces_free(struct tl_interfaces *interfaces);
