/* SPDX-License-Identifier: BSD-2-Clause OR GPL-2.0-only */
/* The usual way to trace TLS, as a yardstick for the agent's cost: probes on the entry and the
 * return of SSL_read and SSL_write, a copy of up to 1 KB, and a ring that wakes its reader. */
#include <linux/bpf.h>
#include <linux/ptrace.h>

#include <bpf/bpf_helpers.h>
#include <bpf/bpf_tracing.h>

enum {
    COPY_BYTES = 1024
};

struct event {
    __u64 time_ns;
    __u64 thread;
    __u32 size;
    __u8 data[COPY_BYTES];
};

/* The target, by its pid in the reader's pid namespace. */
const volatile __u64 namespace_device;
const volatile __u64 namespace_inode;
const volatile __u32 target_pid;

struct {
    __uint(type, BPF_MAP_TYPE_HASH);
    __uint(max_entries, 1024);
    __type(key, __u64);
    __type(value, const void *);
} buffer_by_thread SEC(".maps");

struct {
    __uint(type, BPF_MAP_TYPE_RINGBUF);
    __uint(max_entries, 8 << 20);
} events SEC(".maps");

static int in_target(void)
{
    struct bpf_pidns_info ids;

    if (bpf_get_ns_current_pid_tgid(namespace_device, namespace_inode, &ids, sizeof ids))
        return 0;
    return ids.tgid == target_pid;
}

static void emit(__u64 thread, const void *buffer, __u32 size)
{
    struct event *event = bpf_ringbuf_reserve(&events, sizeof *event, 0);

    if (!event)
        return;
    event->time_ns = bpf_ktime_get_ns();
    event->thread = thread;
    event->size = size;
    bpf_probe_read_user(event->data, size < COPY_BYTES ? size : COPY_BYTES, buffer);
    bpf_ringbuf_submit(event, 0);
}

SEC("uprobe")
int on_entry(struct pt_regs *registers)
{
    if (!in_target())
        return 0;

    __u64 thread = bpf_get_current_pid_tgid();
    __u64 buffer = PT_REGS_PARM2(registers);

    bpf_map_update_elem(&buffer_by_thread, &thread, &buffer, BPF_ANY);
    return 0;
}

SEC("uretprobe")
int BPF_KRETPROBE(on_return, int size)
{
    if (!in_target())
        return 0;

    __u64 thread = bpf_get_current_pid_tgid();
    const void **buffer = bpf_map_lookup_elem(&buffer_by_thread, &thread);

    if (buffer && size > 0)
        emit(thread, *buffer, size);
    bpf_map_delete_elem(&buffer_by_thread, &thread);
    return 0;
}

char LICENSE[] SEC("license") = "Dual BSD/GPL";
