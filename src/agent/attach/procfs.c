#include "agent/attach/procfs.h"

#include <ctype.h>
#include <dirent.h>
#include <netinet/tcp.h>
#include <sys/stat.h>

#include "base/macros.h"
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

/* A whole small file, NUL-terminated. */
static void read_text(uint32_t pid, const char *name, char *text, size_t size)
{
    FILE *file TL_CLEANUP(tl_close_file) = fopen(tl_proc_path(pid, name).text, "re");

    text[file ? fread(text, 1, size - 1, file) : 0] = '\0';
}

uint32_t tl_proc_parent(uint32_t pid)
{
    char text[256];

    read_text(pid, "stat", text, sizeof text);

    /* "pid (name) state parent ...", where the name may hold anything. */
    const char *after_name = strrchr(text, ')');

    return after_name && strlen(after_name) > 4 ? (uint32_t)strtoul(after_name + 4, NULL, 10) : 0;
}

struct tl_proc_name tl_proc_name(uint32_t pid)
{
    struct tl_proc_name name;

    read_text(pid, "comm", name.text, sizeof name.text);
    name.text[strcspn(name.text, "\n")] = '\0';
    for (char *c = name.text; *c; c++)
        *c = isprint((unsigned char)*c) ? *c : '?';
    return name;
}

static void close_folder(DIR **folder)
{
    if (*folder)
        closedir(*folder);
}

void tl_proc_each(void (*visit)(void *context, uint32_t pid, uint64_t instance), void *context)
{
    DIR *folder TL_CLEANUP(close_folder) = opendir("/proc");
    int64_t pid;

    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        if (tl_str_to_int(tl_str_of(entry->d_name), &pid))
            visit(context, (uint32_t)pid, entry->d_ino);
    }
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
    DIR *folder TL_CLEANUP(close_folder) = opendir(tl_proc_path(pid, "fd").text);

    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        char target[48] = "";

        if (readlinkat(dirfd(folder), entry->d_name, target, sizeof target - 1) > 0 &&
            strncmp(target, prefix, strlen(prefix)) == 0)
            visit(context, strtoull(target + strlen(prefix), NULL, 10));
    }
}

void tl_proc_each_code_file(uint32_t pid,
                            void (*visit)(void *context, const char *path, const char *handle),
                            void *context)
{
    enum {
        RANGE = 0,
        ACCESS = 1,
        PATH = 5,
        FIELDS = 6
    };
    FILE *file TL_CLEANUP(tl_close_file) = fopen(tl_proc_path(pid, "maps").text, "re");
    char *line TL_CLEANUP(tl_free) = NULL;
    size_t capacity = 0;
    char *fields[FIELDS];

    while (file && getline(&line, &capacity, file) > 0) {
        if (split_fields(line, fields, FIELDS) < FIELDS || !strchr(fields[ACCESS], 'x') ||
            fields[PATH][0] != '/')
            continue;

        /* The same range as in `maps`, but without leading zeros. */
        char name[sizeof "map_files/0123456789abcdef-0123456789abcdef"];
        char *dash;
        unsigned long long start = strtoull(fields[RANGE], &dash, 16);

        snprintf(name, sizeof name, "map_files/%llx-%llx", start, strtoull(dash + 1, NULL, 16));
        visit(context, fields[PATH], tl_proc_path(pid, name).text);
    }
}
