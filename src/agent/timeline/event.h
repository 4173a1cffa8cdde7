/* Telling events apart, and checking those that come from a file. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "agent/bpf/events.h"

#define TL_MAX_EVENT_SIZE (sizeof(struct tl_tls_event) + TL_MAX_CAPTURE)

static inline bool tl_event_is_tls(const struct tl_event *event)
{
    return event->type >= TL_EVENT_HANDSHAKE && event->type <= TL_EVENT_TLS_WRITE;
}

static inline bool tl_event_is_packet(const struct tl_event *event)
{
    return event->type == TL_EVENT_PACKET_IN || event->type == TL_EVENT_PACKET_OUT;
}

/* The event's length in bytes, which is at most `available`, or 0 if it is not a sound event. */
size_t tl_event_size(const struct tl_event *event, size_t available);
