/* Facts about processes, from /proc. A process may vanish at any moment, and then reads as
 * having nothing. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct tl_proc_path {
    char text[96];
};

/* "/proc/PID/NAME", by value, so that `tl_proc_path(...).text` can be an argument. */
struct tl_proc_path tl_proc_path(uint32_t pid, const char *name);

/* A namespace's inode number, or 0. `kind` is "net" or "pid". */
uint32_t tl_proc_namespace(uint32_t pid, const char *kind);

uint32_t tl_proc_parent(uint32_t pid);

struct tl_proc_name {
    char text[32];
};

/* Safe to print. */
struct tl_proc_name tl_proc_name(uint32_t pid);

/* Visits each process. `instance` differs between two that had the same id. */
void tl_proc_each(void (*visit)(void *context, uint32_t pid, uint64_t instance), void *context);

/* Visits the listening TCP sockets of a process's network namespace. */
void tl_proc_each_listener(uint32_t pid,
                           void (*visit)(void *context, uint16_t port, uint64_t inode),
                           void *context);

/* Visits the sockets that a process holds. */
void tl_proc_each_socket(uint32_t pid, void (*visit)(void *context, uint64_t inode), void *context);

/* Visits the files that a process has mapped as code. `handle` opens one even if it has been
 * deleted or lies in another mount namespace. */
void tl_proc_each_code_file(uint32_t pid,
                            void (*visit)(void *context, const char *path, const char *handle),
                            void *context);
