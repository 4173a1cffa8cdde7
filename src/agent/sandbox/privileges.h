/* Giving up privileges, for good. Failures are logged. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <sys/capability.h>

/* Not nobody's id: servers run as nobody, and could signal a process of their own user. */
#define TL_UNPRIVILEGED_ID 65530

bool tl_privileges_include(cap_value_t capability);

/* Keeps those of these capabilities that the process has, and no others. No program that it
 * runs can gain any. */
int tl_privileges_keep(const cap_value_t *kept, size_t count);

/* Leaves no capability, and a memory that only root can read and no crash can dump.
 * Root becomes TL_UNPRIVILEGED_ID, where it is allowed to change its user. */
int tl_privileges_drop(void);
