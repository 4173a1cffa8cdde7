/* The TLS probes in the files that servers have loaded.
 *
 * A uprobe belongs to a file, so it also traps in processes that are not targets.
 * The probes return from those at once. */
#pragma once

#include "agent/attach/probes.h"
#include "agent/attach/targets.h"

struct tl_library_list {
    struct {
        struct tl_library *library;
    } * items;
    size_t count;
    size_t capacity;
};

struct tl_libraries {
    const struct tl_probes *probes;
    const struct tl_paths *symbols; /* from --tls-symbols */
    struct tl_library_list known;   /* whether or not they hold TLS code */
    uint64_t rewrites;              /* when this grows, every process must be probed again */
};

/* Makes sure that the TLS code of a process is probed, and makes `held` the files that it maps
 * now. Returns -ENOENT if it has none that can be, and logs any other failure. */
int tl_libraries_probe(struct tl_libraries *libraries, uint32_t pid, struct tl_library_list *held);

/* Empties the list. */
void tl_libraries_release(struct tl_library_list *held);

/* Detaches from files that nobody has held for a few rounds, or that have been written to. */
void tl_libraries_end_round(struct tl_libraries *libraries);

/* Detaches from all. Every list must have been released. */
void tl_libraries_free(struct tl_libraries *libraries);
