#include "agent/attaching.h"

#include <string.h>
#include <sys/resource.h>

#include "agent/sandbox/privileges.h"
#include "base/log.h"

/* CAP_SYS_ADMIN is last, to be left off where the others are enough. */
static const cap_value_t capabilities[] = {
    CAP_BPF,        CAP_PERFMON,         CAP_NET_ADMIN,
    CAP_SYS_PTRACE, CAP_DAC_READ_SEARCH, CAP_CHECKPOINT_RESTORE,
    CAP_SYS_ADMIN,
};

/* The older ways to attach, perf events and classic tc filters, take CAP_SYS_ADMIN. A kernel that
 * has uprobe_multi is new enough to have tcx too. */
static bool attaches_by_links(const struct tl_probes *probes)
{
    struct tl_hook hooks[TL_MAX_HOOKS];
    size_t count = tl_probes_hooks(probes, hooks);

    for (size_t i = 0; i < count; i++) {
        if (hooks[i].hook && strcmp(hooks[i].hook, "uprobe_multi") == 0)
            return true;
    }
    return false;
}

static bool needs_sys_admin(const struct tl_targets *targets, const struct tl_probes *probes)
{
    /* It may have been granted in place of another. */
    for (size_t i = 0; capabilities[i] != CAP_SYS_ADMIN; i++) {
        if (!tl_privileges_include(capabilities[i]))
            return true;
    }

    /* A process may be in any network namespace, and entering one takes it. */
    return tl_targets_name_processes(targets) || !attaches_by_links(probes);
}

/* Each interface and each probed function takes a descriptor, and the usual limit is 1,024. */
static void allow_many_descriptors(void)
{
    struct rlimit limit;

    if (getrlimit(RLIMIT_NOFILE, &limit) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
}

int tl_settle_for_attaching(const struct tl_targets *targets, const struct tl_probes *probes)
{
    /* Without these a search finds nothing, and gives no error. */
    if (!tl_privileges_include(CAP_SYS_PTRACE) || !tl_privileges_include(CAP_DAC_READ_SEARCH))
        tl_log("warning: the servers of other users cannot be seen.\n"
               "  Grant both CAP_SYS_PTRACE and CAP_DAC_READ_SEARCH.");
    allow_many_descriptors();
    return tl_privileges_keep(capabilities,
                              TL_COUNT(capabilities) - !needs_sys_admin(targets, probes));
}
