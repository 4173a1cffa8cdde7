/* SPDX-License-Identifier: BSD-2-Clause OR GPL-2.0-only */
/* What each of a target's threads is in the middle of. */
#pragma once

#include "agent/bpf/events.h"
#include "agent/bpf/target.h"

/* An `SSL *` in one process. */
struct session {
    __u64 ssl;
    __u64 tgid;
};

struct user_buffer {
    const char *data;
    __u64 len;
};

/* The plaintext of a call that has returned, as it is reported piece by piece. */
struct transfer {
    enum tl_event_type type;
    __u32 flags;
    __s64 time_ns;
    __u64 left;                     /* in all */
    struct user_buffer buffer;      /* what is left of the current one. No data: from a file. */
    const struct user_buffer *next; /* in user memory, as `struct iovec` */
    __u32 buffers_left;
    __u32 whole_pieces; /* reported so far */
};

struct tls_call {
    struct session session;
    const struct sock *sk; /* that it last received from; once it has returned, its socket */
    struct user_buffer buffer;
    const __u64 *done; /* where it stores its count of bytes, or NULL if it returns the count */
    __s64 entered_ns;
    __s64 received_ns;       /* of a receive that has not been reported, or 0 */
    enum tl_event_type type; /* 0 between calls */
    __u32 removals_seen;

    /* The socket last read between calls, whose bytes the next call is probably fed. */
    const struct sock *fed_from;
    bool fed_from_target;
    bool fed_from_several;

    bool in_inner_handshake;

    /* A library that is fed from memory may still write to the socket itself. */
    bool feeds_from_memory;
    bool has_write_seq;
    __u32 write_seq; /* as the write began */

    struct transfer transfer;
};

/* By thread id. */
struct {
    __uint(type, BPF_MAP_TYPE_HASH);
    __uint(max_entries, TL_MAX_PROCESSES);
    __uint(map_flags, BPF_F_NO_PREALLOC);
    __type(key, __u32);
    __type(value, struct tls_call);
} calls __weak SEC(".maps");

static __always_inline struct tls_call *current_call(void)
{
    __u32 thread = bpf_get_current_pid_tgid();

    return bpf_map_lookup_elem(&calls, &thread);
}

static __always_inline struct tls_call *renew_call(bool existed)
{
    __u32 thread = bpf_get_current_pid_tgid();
    struct tls_call fresh;

    __builtin_memset(&fresh, 0, sizeof fresh);
    fresh.removals_seen = processes_removed;
    if (target_process(current_task()))
        bpf_map_update_elem(&calls, &thread, &fresh, BPF_ANY);
    else if (existed)
        bpf_map_delete_elem(&calls, &thread);
    else
        return NULL;
    return current_call();
}

/* The current thread's call, or NULL if it is not a target's. Asking the filter is dear inside
 * a pid namespace, so its answer is kept until a process is taken out. */
static __always_inline struct tls_call *target_call(void)
{
    struct tls_call *call = current_call();

    return call && call->removals_seen == processes_removed ? call : renew_call(call != NULL);
}
