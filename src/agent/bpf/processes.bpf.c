/* SPDX-License-Identifier: BSD-2-Clause OR GPL-2.0-only */
/* Keeps the set of target processes current between user space's scans. */
#include "agent/bpf/sockets.h"

/* A new worker is traced from its first instruction. */
SEC("tp_btf/sched_process_fork")
int BPF_PROG(on_fork, const struct task_struct *parent, const struct task_struct *child)
{
    const struct tl_process *process = target_process(parent);

    if (!process || child->pid != child->tgid)
        return 0;

    __u32 pid = visible_pid(child);

    if (pid)
        bpf_map_update_elem(&processes, &pid, process, BPF_ANY);
    return 0;
}

/* Whoever is given the id next is not a target. */
SEC("tp_btf/sched_process_exit")
int BPF_PROG(on_process_exit, const struct task_struct *task)
{
    __u32 thread = task->pid;

    bpf_map_delete_elem(&calls, &thread);
    if (BPF_CORE_READ(task, signal, live.counter) == 0) {
        __u32 pid = visible_pid(task);

        bpf_map_delete_elem(&processes, &pid);
    }
    return 0;
}
