/* Whether this kernel, and this user, can run the probes. */
#pragma once

#include "agent/doctor/report.h"

/* Loads the programs for a moment, with no target, if the privileges are there. */
void tl_check_host(struct tl_report *report, const struct tl_probe_options *options);

/* Whether the processes of other users can be examined. */
bool tl_sees_every_process(void);
