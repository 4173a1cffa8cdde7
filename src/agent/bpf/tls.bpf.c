/* SPDX-License-Identifier: BSD-2-Clause OR GPL-2.0-only */
/* Calls into OpenSSL. Each entry notes its arguments; the one return probe reports the call. */
#include "agent/bpf/sockets.h"

/* The ring reserves only constant sizes, so a copy takes the smallest of these that fits. */
#define SMALL_CAPTURE 384
#define MEDIUM_CAPTURE 2048

static __always_inline int enter(enum tl_event_type type, __u64 ssl, const char *buffer,
                                 __u64 buffer_len, const __u64 *done)
{
    struct tls_call *call = target_call();

    if (!call)
        return 0;
    call->session = (struct session){ssl, bpf_get_current_pid_tgid() >> 32};
    call->sk = NULL;
    call->buffer = buffer;
    call->buffer_len = buffer_len;
    call->done = done;
    call->entered_ns = type == TL_EVENT_TLS_READ ? 0 : now_ns();
    call->received_ns = 0;
    call->type = type;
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

/* The traced socket under a call, or NULL: the server's own outgoing connections have none. */
static __always_inline struct traced_socket *find_socket(struct tls_call *call)
{
    if (!call->sk) {
        const struct sock **bound = bpf_map_lookup_elem(&sessions, &call->session);

        if (!bound)
            return NULL;
        call->sk = *bound;

        struct traced_socket *socket = bpf_map_lookup_elem(&sockets, &call->sk);

        return socket && same_session(&socket->session, &call->session) ? socket : NULL;
    }

    struct traced_socket *socket = bpf_map_lookup_elem(&sockets, &call->sk);

    if (!socket) {
        bpf_map_delete_elem(&sessions, &call->session);
    } else if (!same_session(&socket->session, &call->session)) {
        socket->session = call->session;
        bpf_map_update_elem(&sessions, &call->session, &call->sk, BPF_ANY);
    }
    return socket;
}

/* A stretch of the plaintext that a call moved. */
struct stretch {
    enum tl_event_type type;
    __u32 flags;
    __s64 time_ns;
    struct traced_socket *socket;
    const char *data;
    __u64 len;
};

static __always_inline void emit(const struct tls_call *call, const struct stretch *stretch,
                                 const __u64 room)
{
    const struct traced_socket *socket = stretch->socket;
    struct tl_tls_event *event =
        reserve_event(stretch->type, socket->flow, stretch->time_ns, sizeof *event + room);
    __u64 captured = stretch->len;

    if (!event)
        return;
    fill_socket(&event->socket, &socket->tcp);
    fill_thread(&event->socket);
    event->entered_ns = call->entered_ns;
    event->read_offset = socket->read_offset;
    event->write_offset = socket->write_offset;
    event->len = stretch->len;
    event->flags = stretch->flags;
    event->captured = 0;
    if (captured > room)
        captured = room;
    if (room > 0 && bpf_probe_read_user(event->data, captured, stretch->data) == 0)
        event->captured = captured;
    submit_event(event);
}

static __always_inline bool is_known_body(const struct stretch *stretch, __u64 offset)
{
    struct tl_skip_key key = {stretch->socket->flow, stretch->socket->tcp.socket, stretch->type};
    volatile struct tl_skip *skip = &shared.skips[tl_skip_slot(&key)];

    return offset + stretch->len <= skip->until && skip->stream == tl_skip_stream(&key);
}

static __noinline void report(const struct tls_call *call, const struct stretch *stretch)
{
    struct traced_socket *socket = stretch->socket;
    __u64 *offset =
        stretch->type == TL_EVENT_TLS_READ ? &socket->read_offset : &socket->write_offset;

    if (stretch->len == 0 || (stretch->len > SMALL_CAPTURE && is_known_body(stretch, *offset)))
        emit(call, stretch, 0);
    else if (stretch->len <= SMALL_CAPTURE)
        emit(call, stretch, SMALL_CAPTURE);
    else if (stretch->len <= MEDIUM_CAPTURE)
        emit(call, stretch, MEDIUM_CAPTURE);
    else
        emit(call, stretch, TL_MAX_CAPTURE);
    *offset += stretch->len;
}

/* Of a long write, the start holds the head and the end holds a chunked body's last framing. */
static __always_inline void report_both_ends(const struct tls_call *call, struct stretch *stretch)
{
    __u64 rest = stretch->len > TL_MAX_CAPTURE ? stretch->len - TL_MAX_CAPTURE : 0;
    __u64 tail = rest < TL_MAX_CAPTURE ? rest : TL_MAX_CAPTURE;

    stretch->len -= tail;
    report(call, stretch);
    if (tail > 0) {
        stretch->flags &= ~TL_TLS_AFTER_WRITE;
        stretch->data += stretch->len;
        stretch->len = tail;
        report(call, stretch);
    }
}

SEC("uretprobe")
int BPF_KRETPROBE(on_return, int result)
{
    /* Only a target's threads have a call. */
    struct tls_call *call = current_call();

    if (!call || !call->type)
        return 0;

    struct stretch stretch = {call->type, .data = call->buffer};
    bool read_nothing = call->type == TL_EVENT_TLS_READ && result <= 0;

    call->type = 0;
    if (read_nothing && !call->received_ns)
        return 0;

    struct traced_socket *socket = find_socket(call);

    if (!socket)
        return 0;
    stretch.socket = socket;
    stretch.time_ns = now_ns();
    if (read_nothing) {
        report_use(TL_EVENT_RECEIVED, call->sk, socket, stretch.time_ns, true);
        return 0;
    }
    if (stretch.type != TL_EVENT_TLS_READ)
        socket->tcp.write_seq = read_write_seq(call->sk);

    if (result > 0) {
        stretch.flags = TL_TLS_SUCCEEDED;
        if (call->done)
            bpf_probe_read_user(&stretch.len, sizeof stretch.len, call->done);
        else if (stretch.type != TL_EVENT_HANDSHAKE)
            stretch.len = result;
    }
    if (stretch.type == TL_EVENT_TLS_READ) {
        stretch.flags |= stretch.len == call->buffer_len ? TL_TLS_FILLED : 0;
        stretch.flags |= socket->mid_request ? 0 : TL_TLS_AFTER_WRITE;
    }
    if (stretch.type != TL_EVENT_HANDSHAKE)
        socket->mid_request = stretch.type == TL_EVENT_TLS_READ;

    use_socket(call->sk, socket, stretch.time_ns);
    report_both_ends(call, &stretch);
    return 0;
}
