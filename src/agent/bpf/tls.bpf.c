/* SPDX-License-Identifier: BSD-2-Clause OR GPL-2.0-only */
/* Calls into OpenSSL. Each entry notes its arguments; the one return probe reports the call. */
#include "agent/bpf/sessions.h"
#include "agent/bpf/transfer.h"

static __always_inline void note_write_seq(struct tls_call *call)
{
    const struct sock **bound = bpf_map_lookup_elem(&sessions, &call->session);

    if (bound) {
        call->write_seq = read_write_seq(*bound);
        call->has_write_seq = true;
    }
}

static __always_inline int enter(enum tl_event_type type, __u64 ssl, const char *buffer,
                                 __u64 buffer_len, const __u64 *done)
{
    struct tls_call *call = target_call();

    if (!call)
        return 0;

    /* BoringSSL's read and write call SSL_do_handshake. The outer call is the one to report. */
    call->in_inner_handshake =
        type == TL_EVENT_HANDSHAKE && call->type && call->type != type && call->session.ssl == ssl;
    if (call->in_inner_handshake)
        return 0;
    call->session = (struct session){ssl, bpf_get_current_pid_tgid() >> 32};
    call->sk = NULL;
    call->buffer = (struct user_buffer){buffer, buffer_len};
    call->done = done;
    call->entered_ns = type == TL_EVENT_TLS_READ ? 0 : now_ns();
    call->received_ns = 0;
    call->type = type;
    call->has_write_seq = false;
    if (type == TL_EVENT_TLS_WRITE && call->feeds_from_memory)
        note_write_seq(call);
    return 0;
}

SEC("uprobe")
int BPF_KPROBE(on_handshake, __u64 ssl)
{
    return enter(TL_EVENT_HANDSHAKE, ssl, NULL, 0, NULL);
}

SEC("uprobe")
int BPF_KPROBE(on_read, __u64 ssl, const char *buffer, __u32 len)
{
    return enter(TL_EVENT_TLS_READ, ssl, buffer, len, NULL);
}

SEC("uprobe")
int BPF_KPROBE(on_read_ex, __u64 ssl, const char *buffer, __u64 len, const __u64 *done)
{
    return enter(TL_EVENT_TLS_READ, ssl, buffer, len, done);
}

SEC("uprobe")
int BPF_KPROBE(on_write, __u64 ssl, const char *buffer, __u32 len)
{
    return enter(TL_EVENT_TLS_WRITE, ssl, buffer, len, NULL);
}

SEC("uprobe")
int BPF_KPROBE(on_write_ex, __u64 ssl, const char *buffer, __u64 len, const __u64 *done)
{
    return enter(TL_EVENT_TLS_WRITE, ssl, buffer, len, done);
}

SEC("uprobe")
int BPF_KPROBE(on_write_ex2, __u64 ssl, const char *buffer, __u64 len, __u64 flags,
               const __u64 *done)
{
    (void)flags;
    return enter(TL_EVENT_TLS_WRITE, ssl, buffer, len, done);
}

static __always_inline __u64 bytes_moved(const struct tls_call *call, int result)
{
    __u64 len = result;

    if (result <= 0 || !call->buffer.data)
        return 0;
    if (call->done)
        bpf_probe_read_user(&len, sizeof len, call->done);
    return len < call->buffer.len ? len : call->buffer.len;
}

SEC("uretprobe")
int BPF_KRETPROBE(on_return, int result)
{
    /* Only a target's threads have a call. */
    struct tls_call *call = current_call();

    if (!call || !call->type)
        return 0;
    if (call->in_inner_handshake) {
        call->in_inner_handshake = false;
        return 0;
    }

    struct transfer *transfer = &call->transfer;
    enum tl_event_type type = call->type;
    bool reads = type == TL_EVENT_TLS_READ;
    bool read_nothing = reads && result <= 0;

    call->type = 0;
    if (read_nothing && !call->received_ns && !call->fed_from)
        return 0;

    struct traced_socket *socket =
        find_socket(call, type != TL_EVENT_TLS_WRITE, reads && result > 0);

    if (!socket)
        return 0;
    if (read_nothing) {
        if (call->received_ns)
            report_use(TL_EVENT_RECEIVED, call->sk, socket, now_ns(), true);
        return 0;
    }
    if (!reads)
        socket->tcp.write_seq = read_write_seq(call->sk);

    bool reached_socket = call->has_write_seq && call->write_seq != socket->tcp.write_seq;

    call->feeds_from_memory |= socket->buffered;
    transfer->type = type;
    transfer->time_ns = now_ns();
    transfer->buffer = call->buffer;
    transfer->buffers_left = 0;
    transfer->left = bytes_moved(call, result);
    transfer->flags = (result > 0 ? TL_TLS_SUCCEEDED : 0) |
                      (socket->buffered && !reached_socket ? TL_TLS_BUFFERED : 0) |
                      (reads && transfer->left == call->buffer.len ? TL_TLS_FILLED : 0);
    report_transfer(call, socket);
    return 0;
}
