/* SPDX-License-Identifier: BSD-2-Clause OR GPL-2.0-only */
/* The ring buffer that carries every event to user space. */
#pragma once

#include "agent/bpf/controls.h"
#include "agent/bpf/events.h"
#include "agent/bpf/kernel.h"

struct {
    __uint(type, BPF_MAP_TYPE_RINGBUF);
    __uint(max_entries, 4096); /* resized before loading */
} ring __weak SEC(".maps");

const volatile __u64 wake_reader_at_bytes __weak;

/* In a section of its own, so that the reader can map it and nothing else. */
volatile struct tl_shared shared __weak SEC(".data.shared");

/* The flows whose packets are not reported, because their sockets have been shed. */
struct {
    __uint(type, BPF_MAP_TYPE_HASH);
    __uint(max_entries, TL_MAX_SOCKETS / 4);
    __uint(map_flags, BPF_F_NO_PREALLOC);
    __type(key, __u64);
    __type(value, __u8);
} shed_flows __weak SEC(".maps");

volatile bool has_shed __weak;

static __always_inline __s64 now_ns(void)
{
    return (__s64)bpf_ktime_get_ns();
}

/* `size` must be a constant. Returns NULL, and counts the loss, if the ring is full.
 * Also returns NULL for a packet of a flow that has been shed. Test the result at once:
 * otherwise the compiler tests it twice, and older verifiers take that for a leak. */
static __always_inline void *reserve_event(enum tl_event_type type, __u64 flow, __s64 time_ns,
                                           __u64 size)
{
    bool is_packet = type == TL_EVENT_PACKET_IN || type == TL_EVENT_PACKET_OUT;
    __u64 key = flow;

    if (is_packet && has_shed && bpf_map_lookup_elem(&shed_flows, &key))
        return NULL;

    struct tl_event *event = bpf_ringbuf_reserve(&ring, size, 0);

    if (!event) {
        __sync_fetch_and_add(&shared.counts.events_lost, 1);
        return NULL;
    }
    *event = (struct tl_event){time_ns, flow, shared.counts.events_lost, type};
    return event;
}

/* Waking the reader costs as much as fifty events, so it polls, and is woken only when
 * the ring is filling up. */
static __always_inline void submit_event(void *event)
{
    bool wake =
        shared.reader_asleep && bpf_ringbuf_query(&ring, BPF_RB_AVAIL_DATA) > wake_reader_at_bytes;

    if (wake)
        shared.reader_asleep = 0;
    bpf_ringbuf_submit(event, wake ? BPF_RB_FORCE_WAKEUP : BPF_RB_NO_WAKEUP);
}
