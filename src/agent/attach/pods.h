/* Names a container from what its runtime and the kubelet leave on the host. */
#pragma once

#include <stdbool.h>

#include "agent/bpf/events.h"
#include "base/str.h"

/* Fills in the container's id and the pod's uid from the text of /proc/PID/cgroup, which may be
 * of either version and either driver. Returns false if it has neither. */
bool tl_pods_parse_cgroups(struct tl_str cgroups, struct tl_identity_event *identity);

/* Fills in the names from the folders `pods` and `containers` under `logs`, as far as they go. */
void tl_pods_find_names(const char *logs, struct tl_identity_event *identity);

/* A pod's name without what its Deployment, DaemonSet, Job or StatefulSet added. */
struct tl_str tl_pods_workload(struct tl_str pod);

/* `pattern` is NAMESPACE/GLOB. */
bool tl_pods_match(const char *pattern, const struct tl_identity_event *identity);
