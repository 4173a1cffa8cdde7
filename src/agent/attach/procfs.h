/* Facts about processes, from /proc. A process may vanish at any moment, and then reads as
 * having nothing. */
#pragma once

#include <dirent.h>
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

/* The start of a file, NUL-terminated. */
void tl_proc_read(uint32_t pid, const char *name, char *text, size_t size);

struct tl_proc_stat {
    uint32_t parent;
    uint64_t started; /* in clock ticks since boot */
    uint64_t stack;   /* its address, which exec chooses anew */
    bool running;     /* neither gone nor exiting */
};

struct tl_proc_stat tl_proc_stat(uint32_t pid);

/* Whether the id still belongs to the process that started then, and that has not ended. */
bool tl_proc_is_running(uint32_t pid, uint64_t started);

/* Changes when the process loads or unloads code. Far cheaper than reading what it has mapped. */
uint64_t tl_proc_code_stamp(uint32_t pid);

struct tl_proc_name {
    char text[256];
};

/* These three are safe to print. A program is named by its path, where that can be read. */
struct tl_proc_name tl_proc_name(uint32_t pid);
struct tl_proc_name tl_proc_program(uint32_t pid);
struct tl_proc_name tl_printable(const char *text);

static inline void tl_close_folder(DIR **folder)
{
    if (*folder)
        closedir(*folder);
}

/* Visits each process. `instance` differs between two that had the same id, and now and then
 * changes for one. */
void tl_proc_each(void (*visit)(void *context, uint32_t pid, uint64_t instance), void *context);

/* Visits the listening TCP sockets of a process's network namespace. */
void tl_proc_each_listener(uint32_t pid,
                           void (*visit)(void *context, uint16_t port, uint64_t inode),
                           void *context);

/* Visits the sockets that a process holds. */
void tl_proc_each_socket(uint32_t pid, void (*visit)(void *context, uint64_t inode), void *context);

struct tl_mapping {
    const char *path; /* as the process sees it */
    uint64_t inode;
    struct tl_proc_path handle;
};

/* Visits the files that a process has mapped as code, each once. Returns -EACCES if it may not
 * look. */
int tl_proc_each_code_file(uint32_t pid,
                           void (*visit)(void *context, const struct tl_mapping *mapping),
                           void *context);
