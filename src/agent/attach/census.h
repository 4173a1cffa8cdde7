/* The host's processes: which of them the targets stand for, and on which ports those listen.
 *
 * It only reads, and remembers enough that a round reads little of a process that it has met. */
#pragma once

#include "agent/attach/containers.h"
#include "agent/attach/networks.h"

struct tl_member {
    uint32_t pid;
    uint64_t started;
    struct tl_container *container; /* or NULL */
    struct tl_network *network;
    struct {
        uint16_t *items; /* on which it listens; a port may repeat */
        size_t count;
        size_t capacity;
    } ports;
    void *state; /* the visitor's own; NULL at first */
};

struct tl_census_visitor {
    /* Whether a process that is met for the first time is known to descend from a target.
     * May be NULL. */
    bool (*was_adopted)(void *context, uint32_t pid);

    /* In each round, for each target. With ports alone, a target is a process that has listened
     * on one, or was adopted. */
    void (*on_member)(void *context, struct tl_member *member);

    /* For a member, or an adopted process, that has gone or is no target. May be NULL. */
    void (*on_leave)(void *context, struct tl_member *member, bool has_gone);

    void *context;
};

struct tl_census;

/* With no targets at all, it takes every process. NULL if memory runs out. */
struct tl_census *tl_census_new(struct tl_networks *networks, struct tl_census_visitor visitor);

/* The caller then ends the networks' round. */
void tl_census_take(struct tl_census *census);

/* The `state` of a member's parent, or NULL. */
void *tl_census_parent_state(const struct tl_census *census, const struct tl_member *member);

/* Every member leaves, as if it had gone. */
void tl_census_free(struct tl_census *census);
