/* Classic tc filters, for kernels without tcx.
 *
 * Unlike a link, a filter stays when its process dies. Ours are gates that then lead nowhere, and
 * whoever next adds one to that interface removes them. Nobody else's filter is touched. All of
 * this acts in the calling thread's network namespace. */
#pragma once

#include <stdint.h>

#include "agent/bpf/controls.h"

struct tl_tc_filter {
    int interface;
    enum tl_direction direction;
    uint32_t priority; /* 0 if there is no filter */
    uint32_t handle;
};

/* Fills in the priority and the handle. Returns -EMEDIUMTYPE if the interface has the old
 * `ingress` qdisc, which leaves no place for `clsact`. */
int tl_tc_filter_add(struct tl_tc_filter *filter, int gate);

/* Leaves the qdisc, which others may have begun to use. */
void tl_tc_filter_remove(const struct tl_tc_filter *filter);
