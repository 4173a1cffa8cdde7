/* What the running kernel offers. Each answer comes from trying, or from the kernel's own type
 * information: distributions backport too much for a version number to tell. */
#pragma once

#include <stdbool.h>

struct btf;

struct tl_kernel_features {
    bool tcx;
    bool uprobe_multi;
    bool allocates_in_probes;    /* a probe may add to a map that was not filled in advance */
    bool return_probes_can_kill; /* they make a system call, which a seccomp filter may forbid */
};

/* Needs the privileges to load programs, attaches none, and may fork a short-lived child. */
struct tl_kernel_features tl_kernel_features(const struct btf *types);

/* Whether there is a place for a program of that section, such as "kprobe/tcp_close". */
bool tl_kernel_offers(const struct btf *types, const char *section);
