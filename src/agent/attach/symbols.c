#include "agent/attach/symbols.h"

#include <errno.h>

#include "agent/attach/files.h"
#include "base/log.h"

static int check_file(const char *path)
{
    int fd TL_CLEANUP(tl_close_fd) = tl_open_regular(path);
    struct tl_function function;
    struct tl_elf elf;
    const char *fault = NULL;

    if (fd < 0)
        fault = strerror(-fd);
    else if (tl_elf_open(&elf, fd) < 0)
        fault = "it is not a 64-bit ELF file";
    else if (!tl_elf_build_id(&elf).text[0])
        fault = "it has no build id, so nothing shows which program it describes";
    else if (!tl_elf_find_function(&elf, "SSL_read", &function) &&
             !tl_elf_find_function(&elf, "SSL_read_ex", &function))
        fault = "it has no SSL_read symbol";
    return fault ? tl_fail(-EINVAL,
                           "cannot take symbols from %s: %s.\n  Give --tls-symbols the server's "
                           "debug file, or the same build before it was stripped.",
                           path, fault)
                 : 0;
}

int tl_symbols_check(const struct tl_paths *given)
{
    int err = 0;

    for (size_t i = 0; !err && i < given->count; i++)
        err = check_file(given->items[i]);
    return err;
}

struct tl_build_id tl_symbols_build_id(const char *path)
{
    int fd TL_CLEANUP(tl_close_fd) = tl_open_regular(path);
    struct tl_elf elf;

    return tl_elf_open(&elf, fd) == 0 ? tl_elf_build_id(&elf) : (struct tl_build_id){""};
}

struct search {
    struct tl_elf code;
    struct tl_build_id id;
    struct tl_tls_code *out;
};

/* Closes the descriptor, which may be an error. */
static bool try_file(const struct search *search, int opened, const char *path, bool trusted)
{
    int fd TL_CLEANUP(tl_close_fd) = opened;
    struct tl_elf symbols;

    if (fd < 0 || tl_elf_open(&symbols, fd) < 0 ||
        strcmp(tl_elf_build_id(&symbols).text, search->id.text) != 0 ||
        tl_find_tls_sites(&search->code, &symbols, trusted, &search->out->sites) < 0)
        return false;
    snprintf(search->out->symbols, sizeof search->out->symbols, "%s", path);
    return true;
}

int tl_symbols_find(int fd, uint32_t pid, const struct tl_paths *given, struct tl_tls_code *out)
{
    struct search search = {.out = out};
    char path[sizeof out->symbols];

    out->symbols[0] = '\0';
    if (tl_elf_open(&search.code, fd) < 0)
        return -ENOENT;
    if (tl_find_tls_sites(&search.code, &search.code, true, &out->sites) == 0)
        return 0;
    search.id = tl_elf_build_id(&search.code);
    if (!search.id.text[0])
        return -ENOENT;
    for (size_t i = 0; i < given->count; i++) {
        if (try_file(&search, tl_open_regular(given->items[i]), given->items[i], true))
            return 0;
    }
    snprintf(path, sizeof path, "/usr/lib/debug/.build-id/%.2s/%s.debug", search.id.text,
             search.id.text + 2);

    /* One container could forge a debug file for code that other containers run too. */
    return try_file(&search, tl_open_regular(path), path, true) ||
                   try_file(&search, tl_open_in_root(pid, path), path, false)
               ? 0
               : -ENOENT;
}
