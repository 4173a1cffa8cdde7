#include "agent/attach/files.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include "base/macros.h"

/* Takes the result of an open with O_PATH, which has no effect on what it opens. */
static int reopen(int opened)
{
    int handle TL_CLEANUP(tl_close_fd) = opened;
    char path[sizeof "/proc/self/fd/-2147483648"];
    struct stat status;

    if (handle < 0 || fstat(handle, &status) < 0)
        return -errno;
    if (!S_ISREG(status.st_mode))
        return S_ISDIR(status.st_mode) ? -EISDIR : -EINVAL;
    snprintf(path, sizeof path, "/proc/self/fd/%d", handle);

    /* The file's owner could otherwise hold us up with a lease. */
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);

    return fd < 0 ? -errno : fd;
}

int tl_open_regular(const char *path)
{
    return reopen(open(path, O_PATH | O_CLOEXEC));
}

int tl_open_in_root(uint32_t pid, const char *path)
{
    int root TL_CLEANUP(tl_close_fd) = open(tl_proc_path(pid, "root").text, O_PATH | O_CLOEXEC);
    struct open_how how = {.flags = O_PATH | O_CLOEXEC,
                           .resolve = RESOLVE_IN_ROOT | RESOLVE_NO_MAGICLINKS};

    return root < 0 ? -errno : reopen((int)syscall(SYS_openat2, root, path, &how, sizeof how));
}

int tl_open_mapping(uint32_t pid, const struct tl_mapping *mapping)
{
    int fd = tl_open_regular(mapping->handle.text);
    struct stat status;

    if (fd != -EPERM)
        return fd;
    fd = tl_open_in_root(pid, mapping->path);
    if (fd >= 0 && fstat(fd, &status) == 0 && status.st_ino == mapping->inode)
        return fd;
    tl_close_fd(&fd);
    return -EPERM;
}
