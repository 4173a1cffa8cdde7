/* The TLS probes in the files that servers have loaded.
 *
 * A uprobe belongs to a file, so it also traps in processes that are not targets.
 * The probes return from those at once. */
#pragma once

#include "agent/attach/probes.h"

/* Files that have been looked at, whether or not they held a TLS library. */
struct tl_libraries {
    struct tl_library *items;
    size_t count;
    size_t capacity;
};

/* Makes sure that the TLS code of a process is probed. Returns -ENOENT if it has none that
 * can be, and logs any other failure. */
int tl_libraries_probe(struct tl_libraries *libraries, const struct tl_probes *probes,
                       uint32_t pid);

/* Detaches from all. */
void tl_libraries_free(struct tl_libraries *libraries);
