/* SPDX-License-Identifier: BSD-2-Clause OR GPL-2.0-only */
/* The kernel's types, cut down to the fields that the probes read.
 * CO-RE finds each field by name in the running kernel, so order and size do not matter here. */
#pragma once

#include <asm/ptrace.h>
#include <linux/bpf.h>
#include <linux/in6.h>
#include <linux/types.h>
#include <stdbool.h>
#include <stddef.h>

#include <bpf/bpf_core_read.h>
#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>
#include <bpf/bpf_tracing.h>

#define AF_INET 2
#define AF_INET6 10
#define IPPROTO_TCP 6
#define MSG_PEEK 2
#define ARPHRD_ETHER 1
#define ARPHRD_LOOPBACK 772

#pragma clang attribute push(__attribute__((preserve_access_index)), apply_to = record)

struct ns_common {
    unsigned int inum;
};

struct net {
    struct ns_common ns;
};

typedef struct {
    struct net *net;
} possible_net_t;

struct net_device {
    unsigned short type;
    possible_net_t nd_net;
};

struct sk_buff {
    struct net_device *dev;
};

struct xdp_rxq_info {
    struct net_device *dev;
};

struct xdp_buff {
    struct xdp_rxq_info *rxq;
};

struct sock_common {
    __be32 skc_daddr;
    __be32 skc_rcv_saddr;
    __be16 skc_dport;
    __u16 skc_num;
    unsigned short skc_family;
    possible_net_t skc_net;
    struct in6_addr skc_v6_daddr;
    struct in6_addr skc_v6_rcv_saddr;
};

struct sock {
    struct sock_common __sk_common; /* NOLINT(bugprone-reserved-identifier) */
    struct socket *sk_socket;
    __u16 sk_protocol;
    __u32 sk_ack_backlog;
    __u32 sk_max_ack_backlog;
};

struct inet_sock {
    __be16 inet_sport;
};

struct minmax_sample {
    __u32 v;
};

struct minmax {
    struct minmax_sample s[3];
};

struct tcp_options_received {
    __u16 snd_wscale : 4;
};

struct tcp_sock {
    __u32 copied_seq;
    __u32 write_seq;
    __u32 mss_cache;
    struct minmax rtt_min;
    struct tcp_options_received rx_opt;
};

struct socket {
    struct file *file;
    struct sock *sk;
};

struct file {
    void *private_data;
};

struct fdtable {
    struct file **fd;
};

struct files_struct {
    struct fdtable *fdt;
};

struct pid_namespace {
    struct ns_common ns;
};

struct upid {
    int nr;
    struct pid_namespace *ns;
};

struct pid {
    unsigned int level;
    struct upid numbers[1];
};

struct sched_info {
    unsigned long long run_delay;
};

typedef struct {
    int counter;
} atomic_t;

struct signal_struct {
    atomic_t live;
};

struct task_struct {
    int pid;
    int tgid;
    char comm[16];
    struct task_struct *group_leader;
    struct pid *thread_pid;
    struct files_struct *files;
    struct signal_struct *signal;
    struct sched_info sched_info;
};

#if defined(__TARGET_ARCH_arm64)
struct pt_regs___kernel {
    __u64 orig_x0;
    __s32 syscallno;
};
#endif

#pragma clang attribute pop

static __always_inline struct task_struct *current_task(void)
{
    return (struct task_struct *)bpf_get_current_task(); /* NOLINT(performance-no-int-to-ptr) */
}

/* The verifier allows no arithmetic on some pointers, but does on a copy that it cannot trace. */
static __always_inline const void *untyped(const void *pointer)
{
    const void *copy = NULL;

    bpf_probe_read_kernel(&copy, sizeof copy, &pointer);
    return copy;
}

/* Through a pointer whose type the verifier knows, a read is one instruction, not a call.
 * `typed` must be a constant. */
#define READ_FIELD(typed, pointer, field)                                                          \
    ((typed) ? (pointer)->field : BPF_CORE_READ(pointer, field))

/* All the time that the current thread has ever waited for a CPU. */
static __always_inline __s64 current_run_delay_ns(void)
{
    struct task_struct *task = NULL;

    if (!bpf_core_field_exists(task->sched_info.run_delay))
        return 0;
    if (bpf_core_enum_value_exists(enum bpf_func_id, BPF_FUNC_get_current_task_btf))
        return (__s64)bpf_get_current_task_btf()->sched_info.run_delay;
    task = current_task();
    return (__s64)BPF_CORE_READ(task, sched_info.run_delay);
}

/* The socket behind one of the current process's descriptors, or NULL. */
static __always_inline const struct sock *socket_of_descriptor(__u32 fd)
{
    struct task_struct *task = current_task();
    struct file **files = BPF_CORE_READ(task, files, fdt, fd);
    struct file *file = NULL;

    bpf_probe_read_kernel(&file, sizeof(void *), files + fd);

    const struct socket *socket = BPF_CORE_READ(file, private_data);

    return file && BPF_CORE_READ(socket, file) == file ? BPF_CORE_READ(socket, sk) : NULL;
}
