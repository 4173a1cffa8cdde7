/* SPDX-License-Identifier: BSD-2-Clause OR GPL-2.0-only */
/* Copies a call's plaintext into the ring. */
#pragma once

#include "agent/bpf/sockets.h"

/* The ring reserves only constant sizes, so a copy takes the smallest of these that fits. */
#define SMALL_CAPTURE 384
#define MEDIUM_CAPTURE 2048

/* Of a longer buffer, the start holds the head and the end holds a chunked body's last framing,
 * so the middle is left out. HTTP/2 has framing throughout. */
#define HTTP1_WHOLE_PIECES 3
#define HTTP2_WHOLE_PIECES 63

/* HTTP/2 shows within these, even after a PROXY header and the server's greeting. */
#define FIRST_BYTES 256

/* A piece for each buffer that a system call may be given, and then some. */
#define MAX_PIECES (1024 + HTTP2_WHOLE_PIECES + 2)

/* Reports the next piece of the current thread's transfer. Returns whether there is more.
 * It is a global function so that the verifier checks it once, not once for each piece. */
int report_next_piece(void);

static __always_inline void emit(const struct tls_call *call, const struct traced_socket *socket,
                                 __u64 len, const __u64 room)
{
    const struct transfer *transfer = &call->transfer;

    /* Read first, or another thread's offset could run ahead of that thread's event. */
    __u64 read_offset = *(const volatile __u64 *)&socket->read_offset;
    __u64 write_offset = *(const volatile __u64 *)&socket->write_offset;
    struct tl_tls_event *event =
        reserve_event(transfer->type, socket->flow, transfer->time_ns, sizeof *event + room);
    __u64 captured = len;

    if (!event)
        return;
    fill_socket(&event->socket, &socket->tcp);
    fill_thread(&event->socket);
    if (transfer->type == TL_EVENT_TLS_WRITE && !(transfer->flags & TL_TLS_BUFFERED))
        event->socket.write_seq -= transfer->left - len;
    else if (transfer->flags & TL_TLS_NONE)
        event->socket.read_seq -= transfer->left - len;

    /* Keeps the bound where the verifier can follow it. */
    barrier_var(captured);
    if (captured > room)
        captured = room;
    if (room == 0 || bpf_probe_read_user(event->data, captured, transfer->buffer.data) < 0)
        captured = 0;
    event->entered_ns = call->entered_ns;
    event->read_offset = read_offset;
    event->write_offset = write_offset;
    event->len = len;
    event->captured = captured;
    event->uncopied = len - captured;
    event->flags = transfer->flags;
    submit_event(event);
}

/* How much of what is left user space has said is body. */
static __always_inline __u64 known_body(const struct transfer *transfer,
                                        const struct traced_socket *socket, __u64 offset)
{
    struct tl_skip_key key = {socket->flow, socket->tcp.socket, transfer->type};
    volatile struct tl_skip *skip = &shared.skips[tl_skip_slot(&key)];
    __u64 until = skip->until;

    return until > offset && skip->stream == tl_skip_stream(&key) ? until - offset : 0;
}

static __always_inline void take_next_buffer(struct transfer *transfer)
{
    if (transfer->buffers_left == 0 ||
        bpf_probe_read_user(&transfer->buffer, sizeof transfer->buffer, transfer->next) < 0) {
        transfer->buffer = (struct user_buffer){NULL, transfer->left};
        return;
    }
    transfer->next++;
    transfer->buffers_left--;
}

static __always_inline bool follows_frames(const struct transfer *transfer,
                                           const struct traced_socket *socket)
{
    return transfer->type == TL_EVENT_TLS_WRITE && !socket->frames.stopped;
}

/* `may_follow_frames` must be a constant. */
static __always_inline bool report_piece(struct tls_call *call, struct traced_socket *socket,
                                         const bool may_follow_frames)
{
    struct transfer *transfer = &call->transfer;
    __u64 *offset =
        transfer->type == TL_EVENT_TLS_READ ? &socket->read_offset : &socket->write_offset;

    if (transfer->buffer.len == 0 && transfer->left > 0) {
        take_next_buffer(transfer);
        if (transfer->buffer.len == 0)
            return true;
    }

    __u64 len = transfer->buffer.len < transfer->left ? transfer->buffer.len : transfer->left;
    __u64 unwanted = len > SMALL_CAPTURE ? known_body(transfer, socket, *offset) : 0;
    __u32 most_pieces = socket->is_http2 ? HTTP2_WHOLE_PIECES : HTTP1_WHOLE_PIECES;

    if (may_follow_frames && follows_frames(transfer, socket) && !unwanted) {
        unwanted = data_ahead(&socket->frames, *offset);
        if (!unwanted)
            len = follow_frames(&socket->frames, transfer->buffer.data, *offset,
                                len < TL_MAX_CAPTURE ? len : TL_MAX_CAPTURE);
    }
    if (!transfer->buffer.data)
        unwanted = len;
    else if (!unwanted && len > TL_MAX_CAPTURE && transfer->whole_pieces++ >= most_pieces)
        unwanted = len - TL_MAX_CAPTURE;

    __u64 limit = unwanted ? unwanted : TL_MAX_CAPTURE;

    len = len < limit ? len : limit;
    if (unwanted || len == 0)
        emit(call, socket, len, 0);
    else if (len <= SMALL_CAPTURE)
        emit(call, socket, len, SMALL_CAPTURE);
    else if (len <= MEDIUM_CAPTURE)
        emit(call, socket, len, MEDIUM_CAPTURE);
    else
        emit(call, socket, len, TL_MAX_CAPTURE);

    *offset += len;
    transfer->flags &= ~TL_TLS_AFTER_WRITE;
    transfer->left -= len;
    transfer->buffer.len -= len;
    transfer->buffer.data += transfer->buffer.data ? len : 0;
    return transfer->left > 0;
}

/* By its preface or, on a connection met later, by the zero that begins a frame. */
static __always_inline bool looks_like_http2(const char *data)
{
    __u32 word = 0;

    if (bpf_probe_read_user(&word, sizeof word, data) < 0)
        return false;
    return word == bpf_htonl('P' << 24 | 'R' << 16 | 'I' << 8 | ' ') || bpf_ntohl(word) >> 24 == 0;
}

/* Reports call->transfer, whose type, flags, time, length and buffers are set, on call->sk. */
static __always_inline void report_transfer(struct tls_call *call, struct traced_socket *socket)
{
    struct transfer *transfer = &call->transfer;
    bool reads = transfer->type == TL_EVENT_TLS_READ;

    if (reads && !socket->mid_request) {
        transfer->flags |= TL_TLS_AFTER_WRITE;
        balance_load(socket, transfer->time_ns);
    }
    if (transfer->type != TL_EVENT_HANDSHAKE)
        socket->mid_request = reads;
    if (socket->shed_ns) {
        *(reads ? &socket->read_offset : &socket->write_offset) += transfer->left;
        return;
    }

    if (transfer->buffer.len == 0 && transfer->left > 0)
        take_next_buffer(transfer);
    if (reads && socket->write_offset + socket->read_offset < FIRST_BYTES && !socket->is_http2)
        socket->is_http2 = looks_like_http2(transfer->buffer.data);
    transfer->whole_pieces = 0;
    use_socket(call->sk, socket, transfer->time_ns);

    if (!follows_frames(transfer, socket) && !report_piece(call, socket, false))
        return;
    for (int step = 0; step < MAX_PIECES && report_next_piece(); step++)
        continue;

    /* Anything left shows as a gap. */
    *(reads ? &socket->read_offset : &socket->write_offset) += transfer->left;
}
