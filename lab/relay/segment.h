/* The few TCP header fields that the relay decides on and logs. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct segment {
    uint16_t source_port;
    uint16_t destination_port;
    uint32_t sequence;
    uint8_t flags;
    uint16_t window;
    size_t payload_bytes;
};

/* Returns false unless the bytes are an IPv4 or IPv6 packet whose next header is TCP. */
bool segment_parse(const uint8_t *packet, size_t size, struct segment *out);
