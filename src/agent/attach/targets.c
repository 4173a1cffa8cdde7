#include "agent/attach/targets.h"

#include <errno.h>
#include <fts.h>
#include <limits.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/vfs.h>

#include "agent/attach/pods.h"
#include "agent/attach/procfs.h"
#include "base/log.h"
#include "base/str.h"

#define MAX_ANCESTORS 256

static bool contains(const struct tl_numbers *list, uint32_t number)
{
    for (size_t i = 0; i < list->count; i++) {
        if (list->items[i] == number)
            return true;
    }
    return false;
}

/* A cgroup may be given as its folder, or as /proc/PID/cgroup and systemctl print it. */
static bool find_cgroup(const char *given, char folder[PATH_MAX])
{
    static const char *const roots[] = {"", "/sys/fs/cgroup/", "/sys/fs/cgroup/unified/"};
    struct statfs system;

    for (size_t i = 0; i < TL_COUNT(roots); i++) {
        snprintf(folder, PATH_MAX, "%s%s/.", roots[i], given);
        if (statfs(folder, &system) == 0 &&
            (system.f_type == CGROUP_SUPER_MAGIC || system.f_type == CGROUP2_SUPER_MAGIC))
            return true;
    }
    return false;
}

static int check_proc(void)
{
    char self[16] = "";

    if (readlink("/proc/self", self, sizeof self - 1) > 0 && strtol(self, NULL, 10) == getpid())
        return 0;
    return tl_fail(-ENOENT, "/proc is missing, or shows another pid namespace.\n"
                            "  Mount this namespace's own: mount -t proc proc /proc");
}

int tl_targets_check(const struct tl_targets *targets)
{
    char folder[PATH_MAX];
    struct stat status;
    int err = check_proc();

    for (size_t i = 0; !err && i < targets->pids.count; i++) {
        uint32_t pid = targets->pids.items[i];

        if (access(tl_proc_path(pid, "").text, F_OK) < 0)
            err = tl_fail(-ESRCH,
                          "no such process: %u.\n"
                          "  Find the server's pid with pgrep, or use --exe or --port, which "
                          "wait for it to start.",
                          pid);
    }
    for (size_t i = 0; !err && i < targets->exes.count; i++) {
        const char *path = targets->exes.items[i];

        if (stat(path, &status) == 0 ? !S_ISREG(status.st_mode) : path[0] != '/')
            err = tl_fail(-EINVAL,
                          "%s is not a program's file.\n"
                          "  Give --exe the server's full path, such as /usr/sbin/nginx.",
                          path);
    }
    for (size_t i = 0; !err && i < targets->cgroups.count; i++) {
        const char *path = targets->cgroups.items[i];

        if (!find_cgroup(path, folder) && access(path, F_OK) == 0)
            err = tl_fail(-EINVAL,
                          "%s is not a cgroup.\n  Give --cgroup a folder such as "
                          "/sys/fs/cgroup/system.slice/nginx.service.",
                          path);
    }
    return err;
}

bool tl_targets_match_port(const struct tl_targets *targets, uint16_t port)
{
    return targets->ports.count == 0 || contains(&targets->ports, port);
}

bool tl_targets_match_pod(const struct tl_targets *targets,
                          const struct tl_identity_event *identity)
{
    for (size_t i = 0; identity && i < targets->pods.count; i++) {
        if (tl_pods_match(targets->pods.items[i], identity))
            return true;
    }
    return targets->pods.count == 0;
}

struct tl_roots tl_roots_of(const struct tl_targets *targets)
{
    struct tl_roots roots = {.pids = &targets->pids};

    for (size_t i = 0; i < targets->pids.count; i++)
        roots.started[i] = tl_proc_stat(targets->pids.items[i]).started;
    return roots;
}

bool tl_roots_match(const struct tl_roots *roots, uint32_t pid)
{
    if (roots->pids->count == 0)
        return true;
    for (int depth = 0; pid != 0 && depth < MAX_ANCESTORS; depth++) {
        struct tl_proc_stat process = tl_proc_stat(pid);

        for (size_t i = 0; i < roots->pids->count; i++) {
            if (roots->pids->items[i] == pid && roots->started[i] == process.started)
                return true;
        }
        pid = process.parent;
    }
    return false;
}

/* The name matches a program in a container or under chroot, or one that an upgrade has replaced
 * on disk. */
static bool has_name(uint32_t pid, const char *link, const char *path)
{
    struct tl_str rest = tl_str_of(link);
    char root[PATH_MAX];

    if (!strstr(link, path))
        return false;
    if (!tl_str_starts_with(rest, tl_str_of(path))) {
        ssize_t len = readlink(tl_proc_path(pid, "root").text, root, sizeof root);

        tl_str_skip(&rest, (struct tl_str){root, len > 1 ? (size_t)len : 0});
    }
    if (!tl_str_starts_with(rest, tl_str_of(path)))
        return false;
    tl_str_take(&rest, strlen(path));
    return rest.len == 0 || tl_str_is(rest, " (deleted)");
}

bool tl_targets_match_exe(const struct tl_targets *targets, uint32_t pid)
{
    struct tl_proc_path exe = tl_proc_path(pid, "exe");
    char link[PATH_MAX];
    struct stat running;
    struct stat wanted;

    if (targets->exes.count == 0)
        return true;

    ssize_t len = readlink(exe.text, link, sizeof link - 1);

    if (len < 0 || stat(exe.text, &running) < 0)
        return false;
    link[len] = '\0';
    for (size_t i = 0; i < targets->exes.count; i++) {
        const char *path = targets->exes.items[i];

        if (has_name(pid, link, path) ||
            (stat(path, &wanted) == 0 && wanted.st_dev == running.st_dev &&
             wanted.st_ino == running.st_ino))
            return true;
    }
    return false;
}

static void add_members(const char *folder, struct tl_map *pids)
{
    char path[PATH_MAX];
    char line[32];

    snprintf(path, sizeof path, "%s/cgroup.procs", folder);

    FILE *file TL_CLEANUP(tl_close_file) = fopen(path, "re");

    while (file && fgets(line, sizeof line, file))
        tl_map_put(pids, strtoul(line, NULL, 10), pids);
}

void tl_targets_list_cgroups(const struct tl_targets *targets, struct tl_map *pids)
{
    char folder[PATH_MAX];

    for (size_t i = 0; i < targets->cgroups.count; i++) {
        FTS *tree =
            find_cgroup(targets->cgroups.items[i], folder)
                ? fts_open((char *[]){folder, NULL}, FTS_PHYSICAL | FTS_NOCHDIR | FTS_NOSTAT, NULL)
                : NULL;

        if (!tree)
            continue;
        for (const FTSENT *entry; (entry = fts_read(tree));) {
            if (entry->fts_info == FTS_D)
                add_members(entry->fts_path, pids);
        }
        fts_close(tree);
    }
}
