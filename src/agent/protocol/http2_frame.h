/* The layout of an HTTP/2 frame. */
#pragma once

#include <nghttp2/nghttp2.h>
#include <stdbool.h>

#define FRAME_HEADER_LEN 9

struct frame {
    uint32_t len;
    uint8_t type;
    uint8_t flags;
    uint32_t stream;
};

static inline uint32_t read_number(const uint8_t *bytes, size_t len)
{
    uint32_t number = 0;

    for (size_t i = 0; i < len; i++)
        number = number << 8 | bytes[i];
    return number;
}

/* The top bit of a stream's id and of a window's increment is reserved. */
static inline uint32_t read_31_bits(const uint8_t *bytes)
{
    return read_number(bytes, 4) & INT32_MAX;
}

static inline struct frame read_frame(const uint8_t *bytes)
{
    return (struct frame){read_number(bytes, 3), bytes[3], bytes[4], read_31_bits(bytes + 5)};
}

/* Whether a frame of a known type has a length and a stream that the type allows. */
static inline bool frame_is_sound(struct frame frame)
{
    switch (frame.type) {
    case NGHTTP2_DATA:
    case NGHTTP2_HEADERS:
    case NGHTTP2_PUSH_PROMISE:
    case NGHTTP2_CONTINUATION:
        return frame.stream != 0;
    case NGHTTP2_PRIORITY:
        return frame.stream != 0 && frame.len == 5;
    case NGHTTP2_RST_STREAM:
        return frame.stream != 0 && frame.len == 4;
    case NGHTTP2_SETTINGS:
        return frame.stream == 0 && frame.len % 6 == 0;
    case NGHTTP2_PING:
        return frame.stream == 0 && frame.len == 8;
    case NGHTTP2_GOAWAY:
        return frame.stream == 0 && frame.len >= 8;
    case NGHTTP2_WINDOW_UPDATE:
        return frame.len == 4;
    default:
        return true;
    }
}
