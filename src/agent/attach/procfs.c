#include "agent/attach/procfs.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <netinet/tcp.h>
#include <sys/stat.h>

#include "base/macros.h"
#include "base/random.h"
#include "base/str.h"

struct tl_proc_path tl_proc_path(uint32_t pid, const char *name)
{
    struct tl_proc_path path;

    snprintf(path.text, sizeof path.text, "/proc/%u/%s", pid, name);
    return path;
}

uint32_t tl_proc_namespace(uint32_t pid, const char *kind)
{
    char name[16];
    struct stat status;

    snprintf(name, sizeof name, "ns/%s", kind);
    return stat(tl_proc_path(pid, name).text, &status) == 0 ? (uint32_t)status.st_ino : 0;
}

/* Splits a line at spaces, in place. The last field takes the rest. Returns how many it found. */
static size_t split_fields(char *line, char **fields, size_t most)
{
    size_t count = 0;

    line[strcspn(line, "\n")] = '\0';
    while (count < most && *(line += strspn(line, " "))) {
        fields[count++] = line;
        line += count < most ? strcspn(line, " ") : strlen(line);
        if (*line)
            *line++ = '\0';
    }
    return count;
}

void tl_proc_read(uint32_t pid, const char *name, char *text, size_t size)
{
    int fd TL_CLEANUP(tl_close_fd) = open(tl_proc_path(pid, name).text, O_RDONLY | O_CLOEXEC);

    text[fd < 0 ? 0 : tl_max(read(fd, text, size - 1), 0)] = '\0';
}

struct tl_proc_stat tl_proc_stat(uint32_t pid)
{
    enum {
        PARENT = 1,
        FLAGS = 6,
        THREADS = 17,
        STARTED = 19,
        STACK = 25,
        FIELDS = 27,
        FLAG_EXITING = 4
    };
    char *fields[FIELDS];
    char text[1024];

    tl_proc_read(pid, "stat", text, sizeof text);

    /* "pid (name) state parent ...", where the name may hold anything. */
    char *after_name = strrchr(text, ')');

    if (!after_name || split_fields(after_name + 1, fields, FIELDS) < FIELDS)
        return (struct tl_proc_stat){0};
    return (struct tl_proc_stat){
        .parent = (uint32_t)strtoul(fields[PARENT], NULL, 10),
        .started = strtoull(fields[STARTED], NULL, 10),
        .stack = strtoull(fields[STACK], NULL, 10),
        .running = !(strtoul(fields[FLAGS], NULL, 10) & FLAG_EXITING) ||
                   strtoul(fields[THREADS], NULL, 10) > 1,
    };
}

bool tl_proc_is_running(uint32_t pid, uint64_t started)
{
    struct tl_proc_stat now = tl_proc_stat(pid);

    return now.running && now.started == started;
}

uint64_t tl_proc_code_stamp(uint32_t pid)
{
    static const char label[] = "\nVmLib:";
    char status[4096];

    tl_proc_read(pid, "status", status, sizeof status);

    const char *size = strstr(status, label);

    return tl_mix(tl_proc_stat(pid).stack + 1) +
           tl_mix(size ? strtoull(size + strlen(label), NULL, 10) : 0);
}

struct tl_proc_name tl_printable(const char *text)
{
    struct tl_proc_name name = {""};

    for (size_t i = 0; text[i] && i < sizeof name.text - 1; i++)
        name.text[i] = isprint((unsigned char)text[i]) ? text[i] : '?';
    return name;
}

struct tl_proc_name tl_proc_name(uint32_t pid)
{
    char name[32];

    tl_proc_read(pid, "comm", name, sizeof name);
    name[strcspn(name, "\n")] = '\0';
    return tl_printable(name);
}

struct tl_proc_name tl_proc_program(uint32_t pid)
{
    struct tl_proc_name path = {""};

    return readlink(tl_proc_path(pid, "exe").text, path.text, sizeof path.text - 1) > 0
               ? tl_printable(path.text)
               : tl_proc_name(pid);
}

void tl_proc_each(void (*visit)(void *context, uint32_t pid, uint64_t instance), void *context)
{
    DIR *folder TL_CLEANUP(tl_close_folder) = opendir("/proc");
    int64_t pid;

    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        if (tl_str_to_int(tl_str_of(entry->d_name), &pid))
            visit(context, (uint32_t)pid, entry->d_ino);
    }
}

static void each_listener_in(uint32_t pid, const char *table,
                             void (*visit)(void *context, uint16_t port, uint64_t inode),
                             void *context)
{
    enum {
        LOCAL = 1,
        STATE = 3,
        INODE = 9,
        FIELDS = 11
    };
    FILE *file TL_CLEANUP(tl_close_file) = fopen(tl_proc_path(pid, table).text, "re");
    char *fields[FIELDS];
    char line[512];

    if (!file || !fgets(line, sizeof line, file))
        return;

    /* Listeners come first, so the table of connections, which may be huge, is never read. */
    while (fgets(line, sizeof line, file) && split_fields(line, fields, FIELDS) == FIELDS &&
           strtoul(fields[STATE], NULL, 16) == TCP_LISTEN) {
        const char *port = strchr(fields[LOCAL], ':');

        if (port)
            visit(context, (uint16_t)strtoul(port + 1, NULL, 16),
                  strtoull(fields[INODE], NULL, 10));
    }
}

void tl_proc_each_listener(uint32_t pid,
                           void (*visit)(void *context, uint16_t port, uint64_t inode),
                           void *context)
{
    each_listener_in(pid, "net/tcp", visit, context);
    each_listener_in(pid, "net/tcp6", visit, context);
}

void tl_proc_each_socket(uint32_t pid, void (*visit)(void *context, uint64_t inode), void *context)
{
    static const char prefix[] = "socket:[";
    DIR *folder TL_CLEANUP(tl_close_folder) = opendir(tl_proc_path(pid, "fd").text);

    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        char target[48] = "";

        if (readlinkat(dirfd(folder), entry->d_name, target, sizeof target - 1) > 0 &&
            strncmp(target, prefix, strlen(prefix)) == 0)
            visit(context, strtoull(target + strlen(prefix), NULL, 10));
    }
}

struct seen_files {
    uint64_t keys[1024];
    size_t count;
};

/* False for one that has been seen, and once there are too many. */
static bool note_file(struct seen_files *seen, const char *device, uint64_t inode)
{
    char *colon;
    uint64_t major = strtoull(device, &colon, 16);
    uint64_t key = tl_mix(major << 32 | strtoull(colon + 1, NULL, 16)) + inode;

    for (size_t i = 0; i < seen->count; i++) {
        if (seen->keys[i] == key)
            return false;
    }
    if (seen->count == TL_COUNT(seen->keys))
        return false;
    seen->keys[seen->count++] = key;
    return true;
}

int tl_proc_each_code_file(uint32_t pid,
                           void (*visit)(void *context, const struct tl_mapping *mapping),
                           void *context)
{
    enum {
        RANGE = 0,
        ACCESS = 1,
        DEVICE = 3,
        INODE = 4,
        PATH = 5,
        FIELDS = 6
    };
    FILE *file TL_CLEANUP(tl_close_file) = fopen(tl_proc_path(pid, "maps").text, "re");
    char *line TL_CLEANUP(tl_free) = NULL;
    size_t capacity = 0;
    struct seen_files seen = {0};
    char *fields[FIELDS];

    if (!file)
        return -errno;
    while (getline(&line, &capacity, file) > 0) {
        if (split_fields(line, fields, FIELDS) < FIELDS || !strchr(fields[ACCESS], 'x') ||
            fields[PATH][0] != '/')
            continue;

        uint64_t inode = strtoull(fields[INODE], NULL, 10);

        if (!note_file(&seen, fields[DEVICE], inode))
            continue;

        /* The same range as in `maps`, but without leading zeros. */
        char name[sizeof "map_files/0123456789abcdef-0123456789abcdef"];
        char *dash;
        unsigned long long start = strtoull(fields[RANGE], &dash, 16);

        snprintf(name, sizeof name, "map_files/%llx-%llx", start, strtoull(dash + 1, NULL, 16));
        visit(context, &(struct tl_mapping){fields[PATH], inode, tl_proc_path(pid, name)});
    }
    return 0;
}
