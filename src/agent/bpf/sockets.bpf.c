/* SPDX-License-Identifier: BSD-2-Clause OR GPL-2.0-only */
/* A socket's life: established, accepted, read from, closed. */
#include "agent/bpf/sockets.h"

char LICENSE[] SEC("license") = "Dual BSD/GPL";

static __always_inline struct traced_socket *begin_tracing(const struct sock *sk)
{
    struct traced_socket socket = {0};

    if (!is_target_socket(sk))
        return NULL;
    socket.flow = flow_of_socket(sk);
    socket.tcp = tcp_state_of(sk);
    bpf_map_update_elem(&sockets, &sk, &socket, BPF_ANY);
    return bpf_map_lookup_elem(&sockets, &sk);
}

SEC("tp_btf/inet_sock_set_state")
int BPF_PROG(on_state_change, const struct sock *sk, int old_state, int new_state)
{
    if (old_state != BPF_TCP_SYN_RECV || new_state != BPF_TCP_ESTABLISHED || !is_target_socket(sk))
        return 0;

    struct tl_established_event *event =
        reserve_event(TL_EVENT_ESTABLISHED, flow_of_socket(sk), now_ns(), sizeof *event);
    struct tcp_state state = tcp_state_of(sk);

    if (!event)
        return 0;
    fill_socket(&event->socket, &state);
    /* A new socket is a copy of its listener, and still holds the listener's count. */
    event->backlog = BPF_CORE_READ(sk, sk_ack_backlog);
    event->reserved = 0;
    submit_event(event);
    return 0;
}

/* No tracepoint marks accept alone, and hardened kernels refuse kprobes and fexit. */
SEC("tp_btf/sys_exit")
int BPF_PROG(on_syscall_exit, const struct pt_regs *regs, long fd)
{
    if (!is_accept_call(regs) || fd < 0 || !target_process(current_task()))
        return 0;

    struct task_struct *task = current_task();
    struct file **files = BPF_CORE_READ(task, files, fdt, fd);
    struct file *file = NULL;

    bpf_probe_read_kernel(&file, sizeof(void *), files + fd);

    const struct socket *accepted = BPF_CORE_READ(file, private_data);
    const struct sock *sk = BPF_CORE_READ(accepted, sk);
    struct traced_socket *socket = begin_tracing(sk);

    if (socket)
        report_use(TL_EVENT_ACCEPTED, sk, socket, now_ns(), true);
    else if (is_target_socket(sk))
        __sync_fetch_and_add(&shared.counts.sockets_untracked, 1);
    return 0;
}

SEC("tp_btf/sock_recv_length")
int BPF_PROG(on_receive, const struct sock *sk, int result, int flags)
{
    /* Only a target's threads have a call. */
    struct tls_call *call = current_call();

    if (!call || !call->type)
        return 0;
    call->sk = sk;
    if (result <= 0 || flags & MSG_PEEK)
        return 0;

    /* A socket that was accepted before the agent started is first met here. */
    struct traced_socket *socket = bpf_map_lookup_elem(&sockets, &call->sk) ?: begin_tracing(sk);
    const struct tcp_sock *tcp = bpf_skc_to_tcp_sock((void *)sk);

    if (!socket || !tcp)
        return 0;

    /* A read's own event stands for its last receive, which is usually its only one. */
    if (call->received_ns)
        report_use(TL_EVENT_RECEIVED, sk, socket, call->received_ns, false);
    read_tcp(&socket->tcp, tcp, true);
    if (call->type == TL_EVENT_TLS_READ)
        call->received_ns = now_ns();
    else
        report_use(TL_EVENT_RECEIVED, sk, socket, now_ns(), true);
    return 0;
}

static __always_inline void end_tracing(const struct sock *sk, const struct traced_socket *socket)
{
    const struct sock **bound = bpf_map_lookup_elem(&sessions, &socket->session);

    /* The session's address may since have been reused for another socket. */
    if (bound && *bound == sk)
        bpf_map_delete_elem(&sessions, &socket->session);
    bpf_map_delete_elem(&sockets, &sk);
}

SEC("tp_btf/tcp_destroy_sock")
int BPF_PROG(on_destroy, const struct sock *sk)
{
    struct traced_socket *socket = bpf_map_lookup_elem(&sockets, &sk);

    if (!socket && !is_target_socket(sk))
        return 0;

    __u64 flow = socket ? socket->flow : flow_of_socket(sk);
    struct tl_socket_event *event = reserve_event(TL_EVENT_CLOSED, flow, now_ns(), sizeof *event);
    struct tcp_state state = tcp_state_of(sk);

    if (event) {
        fill_socket(event, &state);
        submit_event(event);
    }
    if (socket)
        end_tracing(sk, socket);
    return 0;
}
