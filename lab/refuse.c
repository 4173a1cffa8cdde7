/* Preloaded into the agent, makes the kernel seem to lack what THROUGHLINE_REFUSE names: `tcx`,
 * `uprobe_multi`, a BPF program, or `uretprobe`, which seccomp then appears to filter. */
#include <dlfcn.h>
#include <errno.h>
#include <linux/bpf.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>

#define X86_64_SYS_URETPROBE 335

enum {
    ATTACH_TCX_INGRESS = 46,
    ATTACH_TCX_EGRESS,
    ATTACH_UPROBE_MULTI,
};

long syscall(long number, ...);

static bool is_refused(const char *name)
{
    const char *names = getenv("THROUGHLINE_REFUSE");
    char word[BPF_OBJ_NAME_LEN];

    /* The kernel keeps only the start of a program's name. */
    for (int len; names && sscanf(names, "%15s%n", word, &len) == 1; names += len) {
        if (strcmp(word, name) == 0)
            return true;
    }
    return false;
}

static bool refuses_command(int command, const union bpf_attr *attr)
{
    if (command == BPF_PROG_LOAD)
        return is_refused(attr->prog_name);
    if (command != BPF_LINK_CREATE)
        return false;

    unsigned type = attr->link_create.attach_type;

    return ((type == ATTACH_TCX_INGRESS || type == ATTACH_TCX_EGRESS) && is_refused("tcx")) ||
           (type == ATTACH_UPROBE_MULTI && is_refused("uprobe_multi"));
}

long syscall(long number, ...)
{
    long (*real)(long, ...) = (long (*)(long, ...))dlsym(RTLD_NEXT, "syscall");
    void *args[6];
    va_list list;

    va_start(list, number);
    for (int i = 0; i < 6; i++)
        args[i] = va_arg(list, void *);
    va_end(list);

    if (number == SYS_bpf && refuses_command((int)(long)args[0], args[1]))
        errno = EINVAL;
    else if (number == X86_64_SYS_URETPROBE && is_refused("uretprobe"))
        errno = EDOM;
    else
        return real(number, args[0], args[1], args[2], args[3], args[4], args[5]);
    return -1;
}
