/* The reader's side of the probes: the ring of events, and a page of memory shared with them.
 *
 * Once open it makes no system call but to close, and needs no privilege. Nothing in it can
 * change what is traced. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "agent/bpf/controls.h"
#include "agent/bpf/events.h"

struct tl_ring;

/* Takes the descriptors of two maps, and keeps a copy of the ring's. */
int tl_ring_open(int ring_map, int shared_map, struct tl_ring **out);
void tl_ring_free(struct tl_ring *ring);

/* Visits events, but only so many. Returns true if it emptied the ring. */
bool tl_ring_drain(struct tl_ring *ring, void (*visit)(void *context, const struct tl_event *event),
                   void *context);

/* The descriptor signals only if the ring fills up after tl_ring_expect_sleep(). */
int tl_ring_fd(const struct tl_ring *ring);
void tl_ring_expect_sleep(struct tl_ring *ring);

/* Plaintext that ends at or before `offset` need not be copied. */
void tl_ring_skip(struct tl_ring *ring, const struct tl_skip_key *key, uint64_t offset);

struct tl_probe_counts tl_ring_counts(const struct tl_ring *ring);
