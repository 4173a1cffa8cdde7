/* What the user asked to trace. Repeats of one kind widen it, and different kinds narrow it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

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

/* These three are true for anything if the kind was not given. */
bool tl_targets_match_port(const struct tl_targets *targets, uint16_t port);
bool tl_targets_match_ancestry(const struct tl_targets *targets, uint32_t pid);
bool tl_targets_match_exe(const struct tl_targets *targets, uint32_t pid);

/* Adds, as keys, the processes that are now in the cgroups or below them. */
void tl_targets_list_cgroups(const struct tl_targets *targets, struct tl_map *pids);
