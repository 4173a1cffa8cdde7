#include "agent/attach/libraries.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

#include "agent/attach/procfs.h"
#include "base/array.h"
#include "base/log.h"

struct tl_library {
    dev_t device;
    ino_t inode;
    int links[TL_CALL_COUNT + 1];
    size_t link_count;
    int result; /* of probing it */
};

struct search {
    struct tl_libraries *libraries;
    const struct tl_probes *probes;
    uint32_t pid;
    int result;
};

static void detach(struct tl_library *library)
{
    while (library->link_count > 0)
        close(library->links[--library->link_count]);
}

void tl_libraries_free(struct tl_libraries *libraries)
{
    for (size_t i = 0; i < libraries->count; i++)
        detach(&libraries->items[i]);
    free(libraries->items);
}

static int keep_link(struct tl_library *library, int link)
{
    if (link >= 0)
        library->links[library->link_count++] = link;
    return link < 0 ? link : 0;
}

static int attach(struct tl_library *library, const struct search *search, int fd)
{
    struct tl_tls_sites sites;

    if (tl_find_tls_sites(fd, &sites) < 0)
        return -ENOENT;

    /* Returns first and reads last: a call that is seen to begin is seen to end, and a
     * request that is seen has its response seen too. */
    int err = keep_link(library, tl_probes_attach_returns(search->probes, fd, &sites));

    for (size_t i = sites.count; !err && i > 0; i--)
        err = keep_link(library, tl_probes_attach_entry(search->probes, fd, &sites.items[i - 1]));
    if (!err)
        return 0;
    detach(library);
    return tl_fail(err,
                   "cannot probe the TLS library of %s (pid %u): %s.\n"
                   "  This needs root, and Linux 6.6 or later with uprobes.",
                   tl_proc_name(search->pid).text, search->pid, strerror(-err));
}

static int probe_file(const struct search *search, const char *handle)
{
    struct tl_libraries *libraries = search->libraries;
    int fd TL_CLEANUP(tl_close_fd) = open(handle, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    struct stat status;

    if (fd < 0 && (errno == EPERM || errno == EACCES))
        return tl_fail(-errno,
                       "no privileges to open the code of %s (pid %u).\n"
                       "  Run as root, with CAP_SYS_PTRACE and CAP_SYS_ADMIN.",
                       tl_proc_name(search->pid).text, search->pid);
    if (fd < 0 || fstat(fd, &status) < 0 || !S_ISREG(status.st_mode))
        return -ENOENT;
    for (size_t i = 0; i < libraries->count; i++) {
        if (libraries->items[i].device == status.st_dev &&
            libraries->items[i].inode == status.st_ino)
            return libraries->items[i].result;
    }
    if (!tl_array_reserve(libraries, libraries->count + 1))
        return tl_fail(-ENOMEM, "out of memory.");

    struct tl_library *library = &libraries->items[libraries->count++];

    *library = (struct tl_library){.device = status.st_dev, .inode = status.st_ino};
    library->result = attach(library, search, fd);
    return library->result;
}

static void note_result(struct search *search, int result)
{
    if (search->result != 0 && result != -ENOENT)
        search->result = result;
}

static void consider_mapping(void *context, const char *path, const char *handle)
{
    static const char prefix[] = "/libssl";

    if (strncmp(strrchr(path, '/'), prefix, strlen(prefix)) == 0)
        note_result(context, probe_file(context, handle));
}

int tl_libraries_probe(struct tl_libraries *libraries, const struct tl_probes *probes, uint32_t pid)
{
    struct search search = {libraries, probes, pid, -ENOENT};

    note_result(&search, probe_file(&search, tl_proc_path(pid, "exe").text));
    tl_proc_each_code_file(pid, consider_mapping, &search);
    return search.result;
}
