/* Attaching a loaded program. Each function returns a descriptor or a negative errno, and the
 * program stays attached until that descriptor closes. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "agent/bpf/controls.h"

/* From Linux 6.6, which is newer than the headers that we may be built with. */
#define TL_ATTACH_UPROBE_MULTI ((enum bpf_attach_type)48)

#define TL_MAX_UPROBES 64

/* The interface is one of the calling thread's network namespace. */
int tl_link_tcx(int program, int interface, enum tl_direction direction);

/* In the driver only. Returns -EBUSY or -EEXIST, and changes nothing, if a program is there. */
int tl_link_xdp(int program, int interface);

struct tl_uprobes {
    const char *path;
    const uint64_t *offsets;
    size_t count; /* at most TL_MAX_UPROBES */
    bool on_return;
};

/* The program must have been loaded for TL_ATTACH_UPROBE_MULTI. */
int tl_link_uprobe_multi(int program, const struct tl_uprobes *uprobes);
int tl_link_uprobe_events(int program, const struct tl_uprobes *uprobes);
