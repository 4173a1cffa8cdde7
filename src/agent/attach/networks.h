/* The network namespaces in which targets live: their listening sockets, the ports among those
 * that targets hold, and the packet probes for them. It works in rounds, one for each scan. */
#pragma once

#include "agent/attach/interfaces.h"
#include "agent/attach/targets.h"

struct tl_listening {
    uint64_t inode;
    uint16_t port;
};

struct tl_network {
    uint32_t netns;
    uint32_t resident; /* a process in it in this round, or 0 */
    uint32_t anchor;   /* while this process lives, the number is still this namespace's */
    uint64_t anchor_started;
    uint64_t fingerprint; /* of `listening`; 0 if that is empty */
    struct {
        struct tl_listening *items; /* on ports that the targets allow */
        size_t count;
        size_t capacity;
    } listening;
    struct {
        struct tl_watched_port *items;
        size_t count;
        size_t capacity;
    } watched;
    struct tl_interfaces interfaces;
    bool complained;
};

struct tl_networks {
    const struct tl_targets *targets;
    struct tl_probes *probes;
    struct tl_map by_netns;
};

/* The namespace, with its listeners as of this round. `pid` is in it. NULL if memory runs out. */
struct tl_network *tl_networks_visit(struct tl_networks *networks, uint32_t netns, uint32_t pid);

/* A target holds this port in this round. Returns true if none did in the last. */
bool tl_networks_watch(struct tl_networks *networks, struct tl_network *network, uint16_t port);

/* Attaches where there are ports to watch, and lets go of the rest. Logs any failure. */
int tl_networks_end_round(struct tl_networks *networks);

void tl_networks_free(struct tl_networks *networks);
