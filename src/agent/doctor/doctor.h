/* Says what the agent could trace here, what would be missing, and how to get it. */
#pragma once

#include "agent/attach/discovery.h"

/* Prints on stdout. With no target it lists every server. It attaches no uprobe and nothing to an
 * interface. Returns 0, or a negative errno if the agent could not run here. */
int tl_doctor(const struct tl_discovery_options *discovery, const struct tl_probe_options *probes,
              bool json);
