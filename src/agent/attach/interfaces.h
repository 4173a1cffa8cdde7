/* The packet probes on the interfaces of one network namespace. */
#pragma once

#include "agent/attach/probes.h"

struct tl_interfaces {
    struct tl_interface {
        int index;
        int links[2];
        bool present;
    } * items;
    size_t count;
    size_t capacity;
};

/* Attaches to the new interfaces of the calling thread's namespace, and forgets those that have
 * gone. Returns the first failure; an interface that failed is not tried again. */
int tl_interfaces_update(struct tl_interfaces *interfaces, const struct tl_probes *probes);

/* Detaches from all. */
void tl_interfaces_free(struct tl_interfaces *interfaces);
