/* Recognising HTTP/2 where its beginning was not seen. */
#include "agent/protocol/http2.h"
#include "agent/protocol/http2_frame.h"

/* Few peers allow more, and it keeps a frame's first byte zero, which no HTTP/1 message's is. */
#define LONGEST_USUAL_FRAME 0xffff

static bool is_usual(struct frame frame)
{
    static const uint8_t defined_flags[NGHTTP2_CONTINUATION + 1] = {
        [NGHTTP2_DATA] = NGHTTP2_FLAG_END_STREAM | NGHTTP2_FLAG_PADDED,
        [NGHTTP2_HEADERS] = NGHTTP2_FLAG_END_STREAM | NGHTTP2_FLAG_END_HEADERS |
                            NGHTTP2_FLAG_PADDED | NGHTTP2_FLAG_PRIORITY,
        [NGHTTP2_SETTINGS] = NGHTTP2_FLAG_ACK,
        [NGHTTP2_PING] = NGHTTP2_FLAG_ACK,
        [NGHTTP2_CONTINUATION] = NGHTTP2_FLAG_END_HEADERS,
    };

    return frame.type < TL_COUNT(defined_flags) && !(frame.flags & ~defined_flags[frame.type]) &&
           frame.len <= LONGEST_USUAL_FRAME && frame_is_sound(frame) &&
           (frame.stream == 0 || frame.stream % 2 == 1);
}

bool tl_http2_looks_framed(const struct tl_input *input)
{
    struct tl_str rest = input->rest;
    bool has_headers = false;

    /* A recording has nothing of the bytes before the point at which the agent resumed. */
    if (input->is_stand_in)
        return rest.len > 0 && rest.data[0] == '\0';

    /* Either frames fill it exactly, or a whole HEADERS frame comes before one that is cut. */
    while (rest.len >= FRAME_HEADER_LEN) {
        struct frame frame = read_frame((const uint8_t *)rest.data);

        if (!is_usual(frame) || (frame.type == NGHTTP2_CONTINUATION && !has_headers))
            return false;
        if (rest.len - FRAME_HEADER_LEN < frame.len)
            break;
        tl_str_take(&rest, FRAME_HEADER_LEN + frame.len);
        has_headers = has_headers || frame.type == NGHTTP2_HEADERS;
    }
    return has_headers || (input->rest.len > 0 && rest.len == 0 && input->uncopied == 0);
}

static bool begins_with(const struct tl_input *input, uint8_t type, struct frame *frame)
{
    if (input->rest.len < FRAME_HEADER_LEN)
        return false;
    *frame = read_frame((const uint8_t *)input->rest.data);
    return frame->type == type && is_usual(*frame);
}

uint32_t tl_http2_leading_stream(const struct tl_input *input)
{
    struct frame frame;

    return begins_with(input, NGHTTP2_HEADERS, &frame) ? frame.stream : 0;
}

bool tl_http2_looks_like_greeting(const struct tl_input *input)
{
    struct frame frame;

    return begins_with(input, NGHTTP2_SETTINGS, &frame) && frame.flags == 0;
}
