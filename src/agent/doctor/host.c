#include "agent/doctor/host.h"

#include <sys/capability.h>
#include <sys/utsname.h>

#define KERNEL_BTF "/sys/kernel/btf/vmlinux"
#define OLDEST_MAJOR 5
#define OLDEST_MINOR 8

static void report_check(struct tl_report *report, const char *name, enum tl_verdict otherwise,
                         bool passed, const char *detail, const char *remedy)
{
    tl_report_check(
        report, "check", name,
        (struct tl_finding){passed ? TL_VERDICT_OK : otherwise, detail, passed ? NULL : remedy});
}

/* Distributions add features to old versions, so only loading the programs can fail a kernel. */
static void check_kernel(struct tl_report *report)
{
    struct utsname system = {0};
    char detail[sizeof system];
    char *rest;

    uname(&system);
    snprintf(detail, sizeof detail, "Linux %s on %s", system.release, system.machine);

    long major = strtol(system.release, &rest, 10);
    long minor = *rest ? strtol(rest + 1, NULL, 10) : 0;

    report_check(report, "kernel", TL_VERDICT_LIMITED,
                 major > OLDEST_MAJOR || (major == OLDEST_MAJOR && minor >= OLDEST_MINOR), detail,
                 "Use Linux 5.8 or later, unless the programs load all the same.");
}

static bool check_btf(struct tl_report *report)
{
    bool present = access(KERNEL_BTF, R_OK) == 0;

    report_check(report, "btf", TL_VERDICT_FAILED, present,
                 present ? KERNEL_BTF : "the kernel's type information is not at " KERNEL_BTF,
                 "Use a kernel built with CONFIG_DEBUG_INFO_BTF=y. In a container, mount "
                 "/sys/kernel/btf.");
    return present;
}

static bool has_capability(cap_value_t capability)
{
    cap_t held = cap_get_proc();
    cap_flag_value_t value = CAP_CLEAR;

    cap_get_flag(held, capability, CAP_EFFECTIVE, &value);
    cap_free(held);
    return value == CAP_SET;
}

bool tl_sees_every_process(void)
{
    return has_capability(CAP_SYS_PTRACE) && has_capability(CAP_DAC_READ_SEARCH);
}

/* Returns whether programs can be loaded. */
static bool check_privileges(struct tl_report *report)
{
    static const struct {
        const char *text;
        cap_value_t value;
        bool to_load;
        bool in_sys_admin; /* which stands in for it */
    } needs[] = {
        {"CAP_BPF, to load programs", CAP_BPF, true, true},
        {"CAP_PERFMON, to attach them", CAP_PERFMON, true, true},
        {"CAP_NET_ADMIN, to see packets", CAP_NET_ADMIN, true, false},
        {"CAP_SYS_PTRACE, to find other users' servers", CAP_SYS_PTRACE, false, false},
        {"CAP_DAC_READ_SEARCH, for the same", CAP_DAC_READ_SEARCH, false, false},
        {"CAP_CHECKPOINT_RESTORE, to open replaced libraries", CAP_CHECKPOINT_RESTORE, false, true},
        {"CAP_SYS_ADMIN, for containers and kernels before 6.6", CAP_SYS_ADMIN, false, false},
    };
    struct tl_buf missing TL_CLEANUP(tl_buf_free) = {0};
    bool can_load = true;

    for (size_t i = 0; i < TL_COUNT(needs); i++) {
        if (has_capability(needs[i].value) ||
            (needs[i].in_sys_admin && has_capability(CAP_SYS_ADMIN)))
            continue;
        tl_buf_printf(&missing, "%s%s", missing.len ? "; " : "missing ", needs[i].text);
        can_load = can_load && !needs[i].to_load;
    }
    tl_buf_add_char(&missing, '\0');
    report_check(report, "privileges", can_load ? TL_VERDICT_LIMITED : TL_VERDICT_FAILED,
                 missing.len == 1, missing.len > 1 ? missing.data : "all that the agent needs",
                 "Run it as root, with sudo, or grant those capabilities.");
    return can_load;
}

static void report_hook(struct tl_report *report, const struct tl_hook *hook)
{
    struct tl_finding finding = {TL_VERDICT_OK, .detail = hook->hook};
    char detail[256];

    if (!hook->hook) {
        snprintf(detail, sizeof detail, "this kernel offers none. Missing: %s", hook->without);
        finding =
            (struct tl_finding){TL_VERDICT_LIMITED, detail,
                                "Run the agent with --verbose to see why the kernel refuses it."};
    }
    tl_report_check(report, "hook", hook->purpose, finding);
}

static void check_hooks(struct tl_report *report, const struct tl_probe_options *options)
{
    struct tl_hook hooks[TL_MAX_HOOKS];
    struct tl_probes *probes = NULL;
    int err = tl_probes_load(options, &probes);
    size_t count = err ? 0 : tl_probes_hooks(probes, hooks);

    report_check(report, "programs", TL_VERDICT_FAILED, !err,
                 err ? strerror(-err) : "the kernel accepts them",
                 "The cause is on stderr, and --verbose adds the kernel's own account.");
    for (size_t i = 0; i < count; i++)
        report_hook(report, &hooks[i]);
    tl_probes_free(probes);
}

void tl_check_host(struct tl_report *report, const struct tl_probe_options *options)
{
    check_kernel(report);

    bool has_btf = check_btf(report);

    if (check_privileges(report) && has_btf)
        check_hooks(report, options);
}
