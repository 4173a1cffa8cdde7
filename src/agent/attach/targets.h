/* What the user asked to trace. Repeats of one kind widen it, and different kinds narrow it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "agent/bpf/events.h"
#include "base/map.h"

#define TL_MAX_TARGETS_OF_A_KIND 64

struct tl_numbers {
    uint32_t items[TL_MAX_TARGETS_OF_A_KIND];
    size_t count;
};

struct tl_paths {
    const char *items[TL_MAX_TARGETS_OF_A_KIND];
    size_t count;
};

struct tl_targets {
    struct tl_numbers ports;
    struct tl_numbers pids;
    struct tl_paths exes;
    struct tl_paths cgroups;
    struct tl_paths pods; /* NAMESPACE/GLOB */
};

/* Whether there is any kind other than ports. */
static inline bool tl_targets_name_processes(const struct tl_targets *targets)
{
    return targets->pids.count || targets->exes.count || targets->cgroups.count ||
           targets->pods.count;
}

/* Refuses, with a message, a target that can never match: a missing pid, or a path of the
 * wrong kind. A program or a cgroup that does not exist yet is allowed. */
int tl_targets_check(const struct tl_targets *targets);

/* These three are true for anything if the kind was not given. `identity` may be NULL. */
bool tl_targets_match_port(const struct tl_targets *targets, uint16_t port);
bool tl_targets_match_exe(const struct tl_targets *targets, uint32_t pid);
bool tl_targets_match_pod(const struct tl_targets *targets,
                          const struct tl_identity_event *identity);

/* The processes that --pid meant at one moment. A later process with the same id is another. */
struct tl_roots {
    const struct tl_numbers *pids;
    uint64_t started[TL_MAX_TARGETS_OF_A_KIND];
};

struct tl_roots tl_roots_of(const struct tl_targets *targets);

/* Whether the process is one of them or descends from one, or there are none. */
bool tl_roots_match(const struct tl_roots *roots, uint32_t pid);

/* Adds, as keys, the processes that are now in the cgroups or below them. */
void tl_targets_list_cgroups(const struct tl_targets *targets, struct tl_map *pids);
