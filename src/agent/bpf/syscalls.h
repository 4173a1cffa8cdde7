/* SPDX-License-Identifier: BSD-2-Clause OR GPL-2.0-only */
/* The system calls that the probes know, and their arguments, on each architecture. */
#pragma once

#include "agent/bpf/kernel.h"

#if defined(__TARGET_ARCH_arm64)
enum syscall {
    SYS_READ = 63,
    SYS_WRITE = 64,
    SYS_READV = 65,
    SYS_WRITEV = 66,
    SYS_SENDFILE = 71,
    SYS_ACCEPT = 202,
    SYS_SENDTO = 206,
    SYS_RECVFROM = 207,
    SYS_SENDMSG = 211,
    SYS_RECVMSG = 212,
    SYS_ACCEPT4 = 242,
};

static __always_inline long syscall_number(const struct pt_regs *regs)
{
    return ((const struct pt_regs___kernel *)regs)->syscallno;
}

/* As the call returns. `index` must be a constant. */
static __always_inline __u64 syscall_argument(const struct pt_regs *regs, const int index)
{
    if (index == 0)
        return ((const struct pt_regs___kernel *)regs)->orig_x0;
    return ((const struct user_pt_regs *)regs)->regs[index];
}
#else
enum syscall {
    SYS_READ = 0,
    SYS_WRITE = 1,
    SYS_READV = 19,
    SYS_WRITEV = 20,
    SYS_SENDFILE = 40,
    SYS_ACCEPT = 43,
    SYS_SENDTO = 44,
    SYS_RECVFROM = 45,
    SYS_SENDMSG = 46,
    SYS_RECVMSG = 47,
    SYS_ACCEPT4 = 288,
};

static __always_inline long syscall_number(const struct pt_regs *regs)
{
    return (long)regs->orig_rax;
}

/* As the call returns. `index` must be a constant. */
static __always_inline __u64 syscall_argument(const struct pt_regs *regs, const int index)
{
    return index == 0 ? regs->rdi : index == 1 ? regs->rsi : index == 2 ? regs->rdx : regs->r10;
}
#endif
