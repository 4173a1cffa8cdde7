#include "agent/sandbox/privileges.h"

#include <errno.h>
#include <grp.h>
#include <string.h>
#include <sys/prctl.h>

#include "base/log.h"

static void free_set(cap_t *set)
{
    cap_free(*set);
}

bool tl_privileges_include(cap_value_t capability)
{
    cap_t held TL_CLEANUP(free_set) = cap_get_proc();
    cap_flag_value_t permitted = CAP_CLEAR;

    cap_get_flag(held, capability, CAP_PERMITTED, &permitted);
    return permitted == CAP_SET;
}

static bool is_among(cap_value_t capability, const cap_value_t *list, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (list[i] == capability)
            return true;
    }
    return false;
}

/* This takes CAP_SETPCAP. Without it the set stays, and no_new_privs makes it harmless. */
static void narrow_bounding_set(const cap_value_t *kept, size_t count)
{
    for (cap_value_t capability = 0; capability < cap_max_bits(); capability++) {
        if (!is_among(capability, kept, count))
            cap_drop_bound(capability);
    }
}

/* Emptying the inheritable set empties the ambient one. */
static int narrow_held_sets(const cap_value_t *kept, size_t count)
{
    cap_t wanted TL_CLEANUP(free_set) = cap_init();

    if (!wanted)
        return -ENOMEM;
    for (size_t i = 0; i < count; i++) {
        cap_flag_value_t permitted = tl_privileges_include(kept[i]) ? CAP_SET : CAP_CLEAR;

        cap_set_flag(wanted, CAP_PERMITTED, 1, &kept[i], permitted);
        cap_set_flag(wanted, CAP_EFFECTIVE, 1, &kept[i], permitted);
    }
    return cap_set_proc(wanted) < 0 || prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) < 0 ? -errno : 0;
}

int tl_privileges_keep(const cap_value_t *kept, size_t count)
{
    narrow_bounding_set(kept, count);

    int err = narrow_held_sets(kept, count);

    return err ? tl_fail(err, "cannot give up privileges: %s.", strerror(-err)) : 0;
}

static void leave_root(void)
{
    const unsigned id = TL_UNPRIVILEGED_ID;

    if (setgroups(0, NULL) < 0 || setresgid(id, id, id) < 0 || setresuid(id, id, id) < 0)
        tl_log("warning: cannot change to user %u: %s. Parsing runs as user 0, with no "
               "capabilities.\n  Grant CAP_SETUID and CAP_SETGID, or start as another user.",
               id, strerror(errno));
}

int tl_privileges_drop(void)
{
    /* First, because a change of user takes CAP_SETPCAP away. */
    narrow_bounding_set(NULL, 0);
    if (getuid() == 0 || geteuid() == 0)
        leave_root();

    int err = tl_privileges_keep(NULL, 0);

    /* Last, because a change of user sets it to the host's default. */
    if (!err && prctl(PR_SET_DUMPABLE, 0, 0, 0, 0) < 0)
        return tl_fail(-errno, "cannot forbid core dumps: %s.", strerror(errno));
    return err;
}
