/* The containers that processes are in. It works in rounds, one for each scan. */
#pragma once

#include "agent/attach/pods.h"
#include "base/map.h"

#define TL_KUBELET_LOGS "/var/log"

struct tl_container {
    /* Its number is 0 until someone gives it one, and again whenever a name has been learned. */
    struct tl_identity_event identity;
    unsigned age_rounds;
    bool used; /* unless this is set in a round, it is forgotten when the next begins */
};

struct tl_containers {
    struct tl_map by_id;
};

/* NULL if the process is in none. The result is marked as used. */
struct tl_container *tl_containers_find(struct tl_containers *containers, uint32_t pid);

/* Looks again for missing names: the kubelet writes them after the container has started. */
void tl_containers_begin_round(struct tl_containers *containers);

void tl_containers_free(struct tl_containers *containers);
