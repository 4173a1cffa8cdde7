#include "agent/sandbox/inheritance.h"

#include <dirent.h>
#include <errno.h>
#include <sys/mman.h>

#include "base/array.h"
#include "base/log.h"
#include "base/str.h"

static int fail_to_read(const char *path)
{
    return tl_fail(-errno, "cannot read %s: %s.\n  Mount /proc for the agent's pid namespace.",
                   path, strerror(errno));
}

int tl_withhold_bpf_mappings(void)
{
    static const char path[] = "/proc/self/maps";
    FILE *maps TL_CLEANUP(tl_close_file) = fopen(path, "re");
    char *line TL_CLEANUP(tl_free) = NULL;
    size_t capacity = 0;

    if (!maps)
        return fail_to_read(path);
    while (getline(&line, &capacity, maps) > 0) {
        char *start;
        char *end;

        if (strstr(line, " anon_inode:bpf-map") &&
            sscanf(line, "%p-%p", (void **)&start, (void **)&end) == 2 &&
            madvise(start, (size_t)(end - start), MADV_DONTFORK) < 0)
            return tl_fail(-errno, "cannot withhold the probes' memory: %s.", strerror(errno));
    }
    return 0;
}

static bool is_kept(int fd, const int *kept, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (kept[i] == fd)
            return true;
    }
    return fd == STDOUT_FILENO || fd == STDERR_FILENO;
}

int tl_descriptors_list(struct tl_descriptors *list, const int *kept, size_t kept_count)
{
    static const char path[] = "/proc/self/fd";
    DIR *folder = opendir(path);
    int err = 0;
    int64_t fd;

    if (!folder)
        return fail_to_read(path);
    for (const struct dirent *entry; !err && (entry = readdir(folder));) {
        if (!tl_str_to_int(tl_str_of(entry->d_name), &fd) || fd == dirfd(folder) ||
            is_kept((int)fd, kept, kept_count))
            continue;
        if (tl_array_reserve(list, list->count + 1))
            list->items[list->count++] = (int)fd;
        else
            err = tl_fail(-ENOMEM, "out of memory.");
    }
    closedir(folder);
    return err;
}

void tl_descriptors_close(struct tl_descriptors *list)
{
    for (size_t i = 0; i < list->count; i++)
        close(list->items[i]);
    free(list->items);
    *list = (struct tl_descriptors){0};
}
