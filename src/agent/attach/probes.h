/* The BPF programs in the kernel, and the ring that they fill.
 *
 * Everything is attached by links that this process holds, so however it ends, even by
 * SIGKILL, the kernel removes it all. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "agent/attach/tls_sites.h"
#include "agent/bpf/controls.h"
#include "agent/bpf/events.h"

struct tl_probes;

struct tl_probe_options {
    size_t ring_bytes;
    uint64_t flow_seed;
    bool verbose;
    void (*on_event)(void *context, const struct tl_event *event);
    void *context;
};

/* Loads the programs and attaches the tracepoints, which stay silent until there is a target.
 * Logs any failure, with its likely cause. */
int tl_probes_load(const struct tl_probe_options *options, struct tl_probes **out);
void tl_probes_free(struct tl_probes *probes);

/* Adds to or removes from the filters. */
int tl_probes_set_listener(struct tl_probes *probes, struct tl_listener listener, bool is_target);
int tl_probes_set_process(struct tl_probes *probes, uint32_t pid, bool is_target);

/* A target's children join the filter by themselves. */
bool tl_probes_has_process(const struct tl_probes *probes, uint32_t pid);

/* These return a link's descriptor, or a negative errno. The interface is one of the calling
 * thread's network namespace. */
int tl_probes_attach_interface(const struct tl_probes *probes, int index, bool inbound);
int tl_probes_attach_entry(const struct tl_probes *probes, int file,
                           const struct tl_tls_site *site);
int tl_probes_attach_returns(const struct tl_probes *probes, int file,
                             const struct tl_tls_sites *sites);

/* Passes events to on_event, but only so many. Returns true if it emptied the ring. */
bool tl_probes_drain(struct tl_probes *probes);

/* The descriptor signals only if the ring fills up after tl_probes_expect_sleep(). */
int tl_probes_ring_fd(const struct tl_probes *probes);
void tl_probes_expect_sleep(struct tl_probes *probes);

void tl_probes_skip(struct tl_probes *probes, const struct tl_skip_key *key, uint64_t offset);

/* Events that found the ring full, and connections that found the table full. */
uint32_t tl_probes_lost(const struct tl_probes *probes);
uint32_t tl_probes_untracked(const struct tl_probes *probes);
