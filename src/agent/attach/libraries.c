#include "agent/attach/libraries.h"

#include <errno.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/vfs.h>

#include "agent/attach/files.h"
#include "agent/attach/symbols.h"
#include "base/array.h"
#include "base/clock.h"
#include "base/log.h"

/* A server that its supervisor restarts finds the probes still in place. */
#define ROUNDS_TO_LINGER 3

/* One version of one file. */
struct version {
    uint64_t device;
    uint64_t inode;
    int64_t size;
    int64_t modified_ns;
};

struct tl_library {
    struct version version;
    int fd; /* kept while it is probed */
    int links[TL_CALL_COUNT + 1];
    size_t link_count;
    int result; /* of probing it */
    size_t holders;
    unsigned idle_rounds;
};

struct search {
    struct tl_libraries *libraries;
    struct tl_library_list *held;
    uint32_t pid;
    int result;
    size_t probed;
};

static struct version version_of(int fd)
{
    struct stat status = {0};
    struct statfs system;

    /* Each container sees its image's file on a device of its own, and perhaps with its layer in
     * the inode's high bits. A uprobe goes to the one file underneath. */
    if (fstat(fd, &status) == 0 && fstatfs(fd, &system) == 0 &&
        system.f_type == OVERLAYFS_SUPER_MAGIC) {
        status.st_dev = 0;
        status.st_ino &= UINT64_MAX >> 16;
    }
    return (struct version){status.st_dev, status.st_ino, status.st_size,
                            status.st_mtim.tv_sec % INT32_MAX * TL_SECOND + status.st_mtim.tv_nsec};
}

static bool is_version(const struct tl_library *library, struct version version)
{
    return memcmp(&library->version, &version, sizeof version) == 0;
}

static void detach(struct tl_library *library)
{
    while (library->link_count > 0)
        close(library->links[--library->link_count]);
    tl_close_fd(&library->fd);
    library->fd = -1;
}

static int keep_link(struct tl_library *library, int link)
{
    if (link >= 0)
        library->links[library->link_count++] = link;
    return link < 0 ? link : 0;
}

static int attach(struct tl_library *library, const struct search *search, int fd)
{
    const struct tl_probes *probes = search->libraries->probes;
    struct tl_tls_code code;

    if (tl_symbols_find(fd, search->pid, search->libraries->symbols, &code) < 0)
        return -ENOENT;
    library->fd = dup(fd);

    /* Returns first and reads last: a call that is seen to begin is seen to end, and a
     * request that is seen has its response seen too. */
    int err = keep_link(library, tl_probes_attach_returns(probes, fd, &code.sites));

    for (size_t i = code.sites.count; !err && i > 0; i--)
        err = keep_link(library, tl_probes_attach_entry(probes, fd, &code.sites.items[i - 1]));
    if (!err)
        return 0;
    detach(library);
    return tl_fail(err,
                   "cannot probe the TLS library of %s (pid %u): %s.\n"
                   "  This needs root, and a kernel with uprobes (CONFIG_UPROBE_EVENTS).",
                   tl_proc_name(search->pid).text, search->pid, strerror(-err));
}

/* NULL if memory runs out. */
static struct tl_library *find_or_probe(const struct search *search, int fd)
{
    struct tl_library_list *known = &search->libraries->known;
    struct version version = version_of(fd);

    for (size_t i = 0; i < known->count; i++) {
        if (is_version(known->items[i].library, version))
            return known->items[i].library;
    }

    struct tl_library *library =
        tl_array_reserve(known, known->count + 1) ? malloc(sizeof *library) : NULL;

    if (library) {
        *library = (struct tl_library){version, .fd = -1};
        library->result = attach(library, search, fd);
        known->items[known->count++].library = library;
    }
    return library;
}

static int hold(const struct search *search, const struct tl_mapping *mapping)
{
    int fd TL_CLEANUP(tl_close_fd) = tl_open_mapping(search->pid, mapping);
    struct tl_library_list *held = search->held;

    if (fd < 0)
        return fd == -EPERM || fd == -EACCES ? -EPERM : -ENOENT;

    struct tl_library *library = find_or_probe(search, fd);

    if (!library || !tl_array_reserve(held, held->count + 1))
        return tl_fail(-ENOMEM, "out of memory.");
    library->holders++;
    held->items[held->count++].library = library;
    return library->result;
}

static void consider_mapping(void *context, const struct tl_mapping *mapping)
{
    struct search *search = context;
    int result = search->probed < TL_MAX_TLS_FILES ? hold(search, mapping) : -ENOENT;

    search->probed += result == 0;
    if (search->result != 0 && result != -ENOENT)
        search->result = result;
}

int tl_libraries_probe(struct tl_libraries *libraries, uint32_t pid, struct tl_library_list *held)
{
    struct search search = {libraries, held, pid, .result = -ENOENT};

    tl_libraries_release(held);

    int err = tl_proc_each_code_file(pid, consider_mapping, &search);

    if (err == -EACCES || search.result == -EPERM)
        return tl_fail(-EPERM,
                       "no privileges to open or probe the code of %s (pid %u).\n"
                       "  Run as root, or see what is missing: throughline-agent doctor",
                       tl_proc_name(pid).text, pid);
    return search.result;
}

void tl_libraries_release(struct tl_library_list *held)
{
    for (size_t i = 0; i < held->count; i++)
        held->items[i].library->holders--;
    free(held->items);
    *held = (struct tl_library_list){0};
}

static void forget(struct tl_library_list *known, size_t index)
{
    detach(known->items[index].library);
    free(known->items[index].library);
    tl_array_remove(known, index, 1);
}

void tl_libraries_end_round(struct tl_libraries *libraries)
{
    for (size_t i = libraries->known.count; i > 0; i--) {
        struct tl_library *library = libraries->known.items[i - 1].library;

        /* Its probes may now lie inside instructions. */
        if (library->fd >= 0 && !is_version(library, version_of(library->fd))) {
            detach(library);
            library->version = (struct version){0};
            libraries->rewrites++;
        }
        library->idle_rounds = library->holders ? 0 : library->idle_rounds + 1;
        if (library->idle_rounds > ROUNDS_TO_LINGER)
            forget(&libraries->known, i - 1);
    }
}

void tl_libraries_free(struct tl_libraries *libraries)
{
    while (libraries->known.count > 0)
        forget(&libraries->known, libraries->known.count - 1);
    free(libraries->known.items);
}
