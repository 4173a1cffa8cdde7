/* SPDX-License-Identifier: BSD-2-Clause OR GPL-2.0-only */
/* Plaintext HTTP, read at the system calls that move it. Loaded only for --no-tls. */
#include "agent/bpf/syscalls.h"
#include "agent/bpf/transfer.h"

#define EAGAIN 11

/* The start of `struct msghdr`. */
struct user_message {
    const void *name;
    __u32 name_len;
    const struct user_buffer *buffers;
    __u64 count;
};

static __always_inline bool is_read(long number)
{
    return number == SYS_READ || number == SYS_READV || number == SYS_RECVFROM ||
           number == SYS_RECVMSG;
}

static __always_inline bool is_write(long number)
{
    return number == SYS_WRITE || number == SYS_WRITEV || number == SYS_SENDTO ||
           number == SYS_SENDMSG || number == SYS_SENDFILE;
}

/* A write on a blocking socket can sleep for as long as the client likes. */
SEC("tp_btf/sys_enter")
int BPF_PROG(on_plain_enter, __attribute__((unused)) const struct pt_regs *regs, long number)
{
    struct tls_call *call = is_write(number) ? current_call() : NULL;

    if (call)
        call->entered_ns = now_ns();
    return 0;
}

static __always_inline void find_buffers(struct transfer *transfer, const struct pt_regs *regs,
                                         long number)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    const void *pointer = (const void *)syscall_argument(regs, 1);
    __u64 count = syscall_argument(regs, 2);
    __u64 file_len = syscall_argument(regs, 3);
    struct user_message message = {.buffers = pointer, .count = count};

    transfer->buffer = (struct user_buffer){0};
    if (number == SYS_RECVMSG || number == SYS_SENDMSG) {
        bpf_probe_read_user(&message, sizeof message, pointer);
    } else if (number != SYS_READV && number != SYS_WRITEV) {
        transfer->buffer.data = number == SYS_SENDFILE ? NULL : pointer;
        transfer->buffer.len = number == SYS_SENDFILE ? file_len : count;
        message.count = 0;
    }
    transfer->next = message.buffers;
    transfer->buffers_left = message.count;
}

/* TCP's own count shows bytes that moved some other way, such as by splice, as a gap.
 * Returns false if the call moved nothing, as when it only peeked. */
static __always_inline bool follow_sequence(struct traced_socket *socket, bool reads, __u32 len,
                                            bool is_new)
{
    __u32 *last_seq = reads ? &socket->plain_seq[1] : &socket->plain_seq[0];
    __u32 seq = reads ? socket->tcp.read_seq : socket->tcp.write_seq;
    __u32 moved = is_new ? len : seq - *last_seq;

    if (moved < len)
        return false;
    *(reads ? &socket->read_offset : &socket->write_offset) += moved - len;
    *last_seq = seq;
    return true;
}

static __always_inline void report_blocked(struct tls_call *call, struct traced_socket *socket)
{
    call->transfer.flags = TL_TLS_NONE;
    call->transfer.left = 0;
    if (!socket->shed_ns) {
        use_socket(call->sk, socket, call->transfer.time_ns);
        emit(call, socket, 0, 0);
    }
}

SEC("tp_btf/sys_exit")
int BPF_PROG(on_plain_exit, const struct pt_regs *regs, long result)
{
    long number = syscall_number(regs);
    bool reads = is_read(number);
    bool matters = reads ? result > 0 : is_write(number) && (result > 0 || result == -EAGAIN);
    struct tls_call *call = matters ? target_call() : NULL;

    if (!call)
        return 0;
    call->sk = socket_of_descriptor(syscall_argument(regs, 0));

    struct traced_socket *socket = bpf_map_lookup_elem(&sockets, &call->sk);
    struct transfer *transfer = &call->transfer;
    bool is_new = !socket;

    socket = socket ?: begin_tracing(call->sk);
    if (!socket)
        return 0;
    read_socket_again(socket, call->sk);
    transfer->type = reads ? TL_EVENT_TLS_READ : TL_EVENT_TLS_WRITE;
    transfer->time_ns = now_ns();
    if (reads)
        call->entered_ns = 0;

    if (result > 0) {
        if (!follow_sequence(socket, reads, result, is_new))
            return 0;
        transfer->flags = TL_TLS_NONE | TL_TLS_SUCCEEDED;
        transfer->left = result;
        find_buffers(transfer, regs, number);
        report_transfer(call, socket);
    }

    /* A server that gets a short write waits for room, and does not try again to see EAGAIN. */
    if (!reads && (result < 0 || transfer->buffer.len > 0 || transfer->buffers_left > 0))
        report_blocked(call, socket);
    return 0;
}
