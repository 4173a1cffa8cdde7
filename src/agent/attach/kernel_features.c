#include "agent/attach/kernel_features.h"

#include <bpf/bpf.h>
#include <bpf/btf.h>
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "agent/attach/links.h"
#include "base/macros.h"

#define KPROBE_EVENT_TYPE "/sys/bus/event_source/devices/kprobe/type"
#define X86_64_SYS_URETPROBE 335

static bool has_type(const struct btf *types, const char *name, uint32_t kind)
{
    return btf__find_by_name_kind(types, name, kind) > 0;
}

bool tl_kernel_offers(const struct btf *types, const char *section)
{
    char name[128], type[sizeof "btf_trace_" + sizeof name];

    if (sscanf(section, "kprobe/%127s", name) == 1)
        return access(KPROBE_EVENT_TYPE, R_OK) == 0 && has_type(types, name, BTF_KIND_FUNC);
    if (sscanf(section, "tp_btf/%127s", name) != 1)
        return true;
    snprintf(type, sizeof type, "btf_trace_%s", name);
    return has_type(types, type, BTF_KIND_TYPEDEF);
}

static int load_empty_program(enum bpf_prog_type type, enum bpf_attach_type attach_type)
{
    static const struct bpf_insn code[] = {{.code = BPF_ALU64 | BPF_MOV | BPF_K},
                                           {.code = BPF_JMP | BPF_EXIT}};
    LIBBPF_OPTS(bpf_prog_load_opts, options, .expected_attach_type = attach_type);

    return bpf_prog_load(type, NULL, "Dual BSD/GPL", code, TL_COUNT(code), &options);
}

/* A kernel that knows a kind of link objects to its impossible target, and not to the kind. */
static bool has_tcx(void)
{
    int program TL_CLEANUP(tl_close_fd) = load_empty_program(BPF_PROG_TYPE_SCHED_CLS, 0);

    return tl_link_tcx(program, 0, TL_INBOUND) == -ENODEV;
}

static bool has_uprobe_multi(void)
{
    int program TL_CLEANUP(tl_close_fd) =
        load_empty_program(BPF_PROG_TYPE_KPROBE, TL_ATTACH_UPROBE_MULTI);
    struct tl_uprobes in_a_folder = {"/", &(uint64_t){0}, 1, false};

    return tl_link_uprobe_multi(program, &in_a_folder) == -EBADF;
}

static void exit_with_success(int signal)
{
    (void)signal;
    _exit(EXIT_SUCCESS);
}

/* Makes the call under a filter that forbids it. If it gets through, the kernel finds that it
 * does not come from a probe, and answers with SIGILL. */
static _Noreturn void try_uretprobe_under_seccomp(void)
{
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, X86_64_SYS_URETPROBE, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EDOM),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog filter = {TL_COUNT(rules), rules};

    signal(SIGILL, exit_with_success);
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    if (prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) < 0)
        _exit(errno == EINVAL ? EXIT_SUCCESS : EXIT_FAILURE); /* EINVAL: it has no filters */
    _exit(syscall(X86_64_SYS_URETPROBE) < 0 && errno == EDOM ? EXIT_FAILURE : EXIT_SUCCESS);
}

/* True wherever there is doubt. */
static bool return_probes_can_kill(const struct btf *types)
{
    if (!has_type(types, "__x64_sys_uretprobe", BTF_KIND_FUNC) &&
        !has_type(types, "__ia32_sys_uretprobe", BTF_KIND_FUNC) &&
        !has_type(types, "__do_sys_uretprobe", BTF_KIND_FUNC))
        return false;

    pid_t child = fork();
    int status;

    if (child == 0)
        try_uretprobe_under_seccomp();
    return child < 0 || waitpid(child, &status, 0) < 0 || status != 0;
}

struct tl_kernel_features tl_kernel_features(const struct btf *types)
{
    return (struct tl_kernel_features){
        .tcx = has_tcx(),
        .uprobe_multi = has_uprobe_multi(),
        .allocates_in_probes = has_type(types, "bpf_mem_alloc", BTF_KIND_STRUCT),
        .return_probes_can_kill = return_probes_can_kill(types),
    };
}
