/* Opening files whose names someone else controls. These return a descriptor for reading, or a
 * negative errno. A device or a pipe is never opened: that is -EINVAL. */
#pragma once

#include "agent/attach/procfs.h"

int tl_open_regular(const char *path);

/* The path as the process sees it. No link leads out of its root. */
int tl_open_in_root(uint32_t pid, const char *path);

/* With privileges, this opens even a file that has been deleted or replaced. */
int tl_open_mapping(uint32_t pid, const struct tl_mapping *mapping);
