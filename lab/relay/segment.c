#include "segment.h"

#include <netinet/in.h>

enum {
    IPV4_HEADER_BYTES = 20,
    IPV6_HEADER_BYTES = 40,
    TCP_HEADER_BYTES = 20
};

static uint16_t read_u16(const uint8_t *bytes)
{
    return (uint16_t)(bytes[0] << 8 | bytes[1]);
}

/* Returns 0 if the packet holds no TCP. */
static size_t tcp_offset(const uint8_t *packet, size_t size)
{
    if (size < IPV4_HEADER_BYTES)
        return 0;
    if (packet[0] >> 4 == 4 && packet[9] == IPPROTO_TCP)
        return (size_t)(packet[0] & 0x0f) * 4;
    if (packet[0] >> 4 == 6 && packet[6] == IPPROTO_TCP)
        return IPV6_HEADER_BYTES;
    return 0;
}

bool segment_parse(const uint8_t *packet, size_t size, struct segment *out)
{
    size_t offset = tcp_offset(packet, size);
    if (offset == 0 || size < offset + TCP_HEADER_BYTES)
        return false;

    const uint8_t *tcp = packet + offset;
    size_t payload_offset = offset + (size_t)(tcp[12] >> 4) * 4;
    if (size < payload_offset)
        return false;

    *out = (struct segment){
        .source_port = read_u16(tcp),
        .destination_port = read_u16(tcp + 2),
        .sequence = (uint32_t)read_u16(tcp + 4) << 16 | read_u16(tcp + 6),
        .flags = tcp[13],
        .window = read_u16(tcp + 14),
        .payload_bytes = size - payload_offset,
    };
    return true;
}
