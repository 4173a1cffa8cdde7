/* SPDX-License-Identifier: BSD-2-Clause OR GPL-2.0-only */
/* Which socket a call into the TLS library belongs to.
 *
 * Where the library reads the socket itself, the receive inside the call says so for certain.
 * Where the server feeds it from memory, as event loops do, the socket is the one that the thread
 * read just before the call. That is trusted only while the session shakes hands, and only if
 * the thread read no other target's socket in between. */
#pragma once

#include "agent/bpf/sockets.h"

static __always_inline bool has_moved_plaintext(const struct traced_socket *socket)
{
    return socket->read_offset || socket->write_offset;
}

static __always_inline bool is_still_open(const struct sock *sk)
{
    return BPF_CORE_READ(sk, sk_socket) != NULL;
}

/* Sets call->sk as well. */
static __always_inline struct traced_socket *bound_socket(struct tls_call *call)
{
    const struct sock **bound = bpf_map_lookup_elem(&sessions, &call->session);

    if (!bound)
        return NULL;
    call->sk = *bound;

    struct traced_socket *socket = bpf_map_lookup_elem(&sockets, &call->sk);

    if (!socket || !same_session(&socket->session, &call->session))
        return NULL;

    /* After a close, the session's address may belong to a new one that has yet to be fed. */
    return !socket->buffered || is_still_open(call->sk) ? socket : NULL;
}

/* Ties the session to call->sk, or to nothing if that is not a target's. */
static __always_inline struct traced_socket *bind_session(struct tls_call *call, bool buffered)
{
    struct traced_socket *socket = bpf_map_lookup_elem(&sockets, &call->sk);
    bool same = socket && same_session(&socket->session, &call->session);

    if (!socket || (!same && buffered && has_moved_plaintext(socket))) {
        bpf_map_delete_elem(&sessions, &call->session);
        return NULL;
    }
    if (!same || (buffered && !has_moved_plaintext(socket))) {
        socket->session = call->session;
        socket->buffered = buffered;
        bpf_map_update_elem(&sessions, &call->session, &call->sk, BPF_ANY);
    }
    return socket;
}

/* The traced socket under a call, or NULL: the server's own outgoing connections have none. */
static __always_inline struct traced_socket *find_socket(struct tls_call *call, bool takes_input,
                                                         bool gave_plaintext)
{
    const struct sock *fed_from = takes_input ? call->fed_from : NULL;
    bool in_doubt = call->fed_from_several;

    if (takes_input) {
        call->fed_from = NULL;
        call->fed_from_target = call->fed_from_several = false;
    }
    if (call->sk)
        return bind_session(call, false);

    struct traced_socket *socket = bound_socket(call);

    if (!fed_from || (socket && (in_doubt || !socket->buffered || has_moved_plaintext(socket))))
        return socket;
    if (in_doubt) {
        if (gave_plaintext)
            __sync_fetch_and_add(&shared.counts.calls_unbound, 1);
        return NULL;
    }
    call->sk = fed_from;
    return bind_session(call, true);
}
