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

/* Enters the process's namespace for a moment, attaches to its new interfaces and forgets
 * those that have gone. It keeps no hold on the namespace. Returns the first failure;
 * an interface that failed is not tried again. */
int tl_interfaces_update(struct tl_interfaces *interfaces, const struct tl_probes *probes,
                         uint32_t pid, uint32_t netns);

/* Detaches from all. */
void tl_interfaces_free(struct tl_interfaces *interfaces);
