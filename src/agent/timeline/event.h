/* Telling events apart, and checking those that come from a file. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "agent/bpf/events.h"
#include "agent/protocol/input.h"

/* A recording spells out headers that HPACK had packed into a byte, so its events can be long. */
#define TL_MAX_EVENT_SIZE (8 * 1024 * 1024)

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

/* A sound event's plaintext, which is empty for most kinds. */
static inline struct tl_input tl_event_input(const struct tl_event *event)
{
    const struct tl_tls_event *call = (const void *)event;

    if (!tl_event_is_tls(event))
        return (struct tl_input){0};
    return (struct tl_input){{call->data, call->captured},
                             call->uncopied,
                             .is_stand_in = call->flags & TL_TLS_REWRITTEN};
}

/* The whole option, with its kind and length, or empty. */
struct tl_str tl_packet_sack_option(const struct tl_packet_event *packet);
