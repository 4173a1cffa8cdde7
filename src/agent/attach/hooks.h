/* Chooses, for each thing that the agent must see, the best hook that the kernel allows. */
#pragma once

#include <bpf/libbpf.h>

#include "agent/attach/probes.h"

/* What is true of this run. Each hook needs some of these. */
enum tl_condition {
    TL_WANTS_TLS = 1 << 0,
    TL_WANTS_PLAINTEXT = 1 << 1,
    TL_WANTS_XDP = 1 << 2,
    TL_HAS_TCX = 1 << 3,
    TL_HAS_UPROBE_MULTI = 1 << 4,
};

/* One bit for each hook that there is. */
typedef uint32_t tl_hook_set;

/* The hooks whose conditions hold, and for which the kernel has a place. */
tl_hook_set tl_hooks_possible(unsigned conditions, const struct bpf_object *object,
                              const struct btf *kernel_types);

/* The first of `possible` for each purpose. */
tl_hook_set tl_hooks_best(tl_hook_set possible);

/* A purpose that the agent cannot do without, and that none of `hooks` serves, or NULL. */
const char *tl_hooks_lack(unsigned conditions, tl_hook_set hooks);

/* Marks the programs of these hooks, and no others, to be loaded. */
void tl_hooks_select(tl_hook_set hooks, struct bpf_object *object);

/* The conditions that these hooks rely on. */
unsigned tl_hooks_conditions(tl_hook_set hooks);

size_t tl_hooks_describe(unsigned conditions, tl_hook_set hooks, struct tl_hook out[TL_MAX_HOOKS]);
