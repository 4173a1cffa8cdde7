/* SPDX-License-Identifier: BSD-2-Clause OR GPL-2.0-only */
/* What user space tells the probes: the keys and values of the maps that it writes. */
#pragma once

#include <linux/types.h>

#define TL_MAX_LISTENERS 4096
#define TL_MAX_PROCESSES 32768
#define TL_MAX_SOCKETS 65536

/* A socket that has been quiet this long is described again, so user space may forget it. */
#define TL_DESCRIBE_AGAIN_NS (60 * 1000000000LL)

struct tl_listener {
    __u32 netns; /* the namespace's inode number */
    __u32 port;
};

/* Plaintext that ends at or before an offset is known to be body, and is not copied. */
struct tl_skip_key {
    __u64 flow;
    __u32 socket;
    __u32 type; /* TL_EVENT_TLS_READ or TL_EVENT_TLS_WRITE */
};
