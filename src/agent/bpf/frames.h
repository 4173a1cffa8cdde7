/* SPDX-License-Identifier: BSD-2-Clause OR GPL-2.0-only */
/* Follows the lengths of a server's HTTP/2 frames, so that long DATA need not be copied.
 *
 * User space cannot say so in time, as it does for HTTP/1: each frame is only a few kilobytes. */
#pragma once

#include "agent/bpf/kernel.h"

#define FRAME_HEADER_LEN 9
#define FRAME_DATA 0
#define FRAME_SETTINGS 4
#define FRAME_PADDED 8

/* A header's length, type and flags. */
#define FRAME_PREFIX_LEN 5

#define LEAST_DATA_TO_SKIP 2048
#define FRAMES_PER_PIECE 16

/* Offsets are in the plaintext written. Zeroed, it is at a connection's start. */
struct frames {
    __u64 next;       /* where the next frame begins */
    __u64 data_start; /* from here to `next` is long DATA; or `next` itself */
    __u64 prefix;     /* the next frame's first bytes, the first lowest */
    __u32 prefix_len;
    bool stopped; /* it is not HTTP/2, or something was missed */
};

/* How many bytes from `offset` on are long DATA. */
static __always_inline __u64 data_ahead(const struct frames *frames, __u64 offset)
{
    return !frames->stopped && offset >= frames->data_start && offset < frames->next
               ? frames->next - offset
               : 0;
}

/* Returns true once the prefix is whole. */
static __always_inline bool read_prefix(struct frames *frames, const char *data, __u64 len)
{
    __u64 wanted = FRAME_PREFIX_LEN - frames->prefix_len;
    __u64 bytes = 0;

    wanted = wanted < len ? wanted : len;
    barrier_var(wanted);
    frames->stopped = bpf_probe_read_user(&bytes, wanted & 7, data) < 0;
    frames->prefix |= bytes << 8 * frames->prefix_len;
    frames->prefix_len += wanted;
    return !frames->stopped && frames->prefix_len == FRAME_PREFIX_LEN;
}

static __always_inline void pass_frame(struct frames *frames)
{
    __u32 len = bpf_ntohl((__u32)frames->prefix) >> 8;
    __u8 type = frames->prefix >> 24;
    __u8 flags = frames->prefix >> 32;
    bool is_long_data = type == FRAME_DATA && !(flags & FRAME_PADDED) && len >= LEAST_DATA_TO_SKIP;

    /* A server's first frame is its SETTINGS. */
    frames->stopped = frames->next == 0 && (type != FRAME_SETTINGS || flags != 0);
    frames->next += FRAME_HEADER_LEN + len;
    frames->data_start = frames->next - (is_long_data ? len : 0);
    frames->prefix = frames->prefix_len = 0;
}

/* Of `len` bytes at `offset`, which is not in long DATA, returns how many to copy next. */
static __always_inline __u64 follow_frames(struct frames *frames, const char *data, __u64 offset,
                                           __u64 len)
{
    for (int count = 0; count < FRAMES_PER_PIECE && !frames->stopped; count++) {
        __u64 at = frames->next + frames->prefix_len - offset;

        if (frames->data_start < frames->next && frames->data_start > offset)
            break;
        frames->stopped = (__s64)at < 0;
        if (at >= len || !read_prefix(frames, data + at, len - at))
            return len;
        pass_frame(frames);
    }
    return frames->stopped || frames->data_start - offset > len ? len : frames->data_start - offset;
}
