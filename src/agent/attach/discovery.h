/* Finds the processes and ports that the targets stand for, and keeps the probes on them. */
#pragma once

#include "agent/attach/probes.h"
#include "agent/attach/targets.h"

struct tl_discovery;

struct tl_discovery_options {
    const struct tl_targets *targets;
    struct tl_paths tls_symbols; /* files with the symbols of stripped programs */
    bool no_tls;

    /* Called before any process carries the identity. */
    void (*on_identity)(void *context, const struct tl_identity_event *identity);
    void *context;
};

/* Makes the first scan. Failing to attach to a server that is there is an error; finding none
 * is a warning. Both are logged. The targets and the probes must outlive it. */
int tl_discovery_start(const struct tl_discovery_options *options, struct tl_probes *probes,
                       struct tl_discovery **out);

/* Picks up what has changed. Meant for about once a second. */
void tl_discovery_scan(struct tl_discovery *discovery);

void tl_discovery_free(struct tl_discovery *discovery);
