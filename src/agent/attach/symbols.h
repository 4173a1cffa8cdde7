/* Finds the TLS functions of a file: by its own symbols, or by those of a file of the same build.
 */
#pragma once

#include "agent/attach/elf_file.h"
#include "agent/attach/targets.h"
#include "agent/attach/tls_sites.h"

/* Refuses, with a message, a file for --tls-symbols that could never be of use. */
int tl_symbols_check(const struct tl_paths *given);

/* Empty if the file cannot be read. */
struct tl_build_id tl_symbols_build_id(const char *path);

/* No more of one process's files than this are probed. */
#define TL_MAX_TLS_FILES 4

struct tl_tls_code {
    struct tl_tls_sites sites;
    char symbols[256]; /* the file that named the functions; empty if the code's own did */
};

/* Tries the file itself, the given files, and /usr/lib/debug on the host and in the process's own
 * root. Another file counts only if its build id is the same. Returns -ENOENT if none serves. */
int tl_symbols_find(int fd, uint32_t pid, const struct tl_paths *given, struct tl_tls_code *out);
