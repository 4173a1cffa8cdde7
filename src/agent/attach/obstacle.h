/* Why a process's TLS cannot be read, and what its owner can do about that. */
#pragma once

#include "agent/attach/targets.h"

struct tl_obstacle {
    const char *name; /* for scripts: go, java, rustls, stripped, wrong_symbols, other_library
                         or no_library */
    char cause[512];
    const char *remedy;
};

/* For a process in which no TLS functions were found. `given` are the files of --tls-symbols. */
struct tl_obstacle tl_find_obstacle(uint32_t pid, const struct tl_paths *given);
