/* Finds the processes and ports that the targets stand for, and keeps the probes on them. */
#pragma once

#include "agent/attach/probes.h"
#include "agent/attach/targets.h"

struct tl_discovery;

/* Makes the first scan. Failing to attach to a server that is there is an error; finding none
 * is a warning. Both are logged. The targets and the probes must outlive it. */
int tl_discovery_start(const struct tl_targets *targets, struct tl_probes *probes,
                       struct tl_discovery **out);

/* Picks up what has changed. Meant for about once a second. */
void tl_discovery_scan(struct tl_discovery *discovery);

void tl_discovery_free(struct tl_discovery *discovery);
