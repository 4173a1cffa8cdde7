#include "agent/attach/obstacle.h"

#include "agent/attach/files.h"
#include "agent/attach/symbols.h"
#include "base/macros.h"

#define USE_A_PROXY                                                                                \
    "End TLS in a proxy such as nginx and trace that. If this server speaks plain HTTP, pass "     \
    "--no-tls."

/* A kind is known by any one of its signs. The first kind that fits is taken. */
static const struct kind {
    const char *name;
    const char *libraries[4]; /* in the path of a mapped file */
    const char *section;      /* of the program */
    const char *constants[3]; /* in the program */
    const char *cause;
    const char *remedy;
} kinds[] = {
    {"java", .libraries = {"/libjvm.so"},
     .cause = "it is a Java program, whose TLS runs inside the JVM", .remedy = USE_A_PROXY},
    {"go", .section = ".go.buildinfo",
     .cause = "it is a Go program, whose TLS cannot be probed safely", .remedy = USE_A_PROXY},
    {"rustls", .constants = {"/rustls-"},
     .cause = "it uses rustls, which has no stable functions to probe", .remedy = USE_A_PROXY},
    {"stripped", .constants = {"ssl/ssl_lib.c", "SSL routines"},
     .cause = "it is stripped and has no SSL_read symbol",
     .remedy = "Install its debug symbols, or pass --tls-symbols FILE."},
    {"other_library", .libraries = {"/libgnutls.", "/libssl3.", "/libmbedtls.", "/libwolfssl."},
     .cause = "its TLS library is neither OpenSSL nor BoringSSL", .remedy = USE_A_PROXY},
    {"no_library", .cause = "it has loaded no TLS library",
     .remedy = "If it speaks plain HTTP, pass --no-tls. If it loads libssl later, it is traced "
               "from then on."},
};

static void note_library(void *context, const struct tl_mapping *mapping)
{
    bool *fits = context;

    for (size_t i = 0; i < TL_COUNT(kinds); i++) {
        for (size_t j = 0; j < TL_COUNT(kinds[i].libraries) && kinds[i].libraries[j]; j++)
            fits[i] = fits[i] || strstr(mapping->path, kinds[i].libraries[j]);
    }
}

static bool program_fits(const struct tl_elf *program, const struct kind *kind)
{
    for (size_t i = 0; i < TL_COUNT(kind->constants) && kind->constants[i]; i++) {
        if (tl_elf_mentions(program, kind->constants[i]))
            return true;
    }
    return kind->section && tl_elf_has_section(program, kind->section);
}

struct tl_obstacle tl_find_obstacle(uint32_t pid, const struct tl_paths *given)
{
    int fd TL_CLEANUP(tl_close_fd) = tl_open_regular(tl_proc_path(pid, "exe").text);
    bool fits[TL_COUNT(kinds)] = {[TL_COUNT(kinds) - 1] = true};
    struct tl_elf program;
    bool is_elf = tl_elf_open(&program, fd) == 0;
    size_t i = 0;

    tl_proc_each_code_file(pid, note_library, fits);
    while (!fits[i] && !(is_elf && program_fits(&program, &kinds[i])))
        i++;

    struct tl_obstacle obstacle = {kinds[i].name, .remedy = kinds[i].remedy};

    snprintf(obstacle.cause, sizeof obstacle.cause, "%s", kinds[i].cause);
    if (is_elf && given->count > 0 && strcmp(obstacle.name, "stripped") == 0) {
        struct tl_build_id id = tl_elf_build_id(&program);

        obstacle.name = "wrong_symbols";
        obstacle.remedy = "Pass --tls-symbols the file of this very build: another's addresses "
                          "would corrupt the server.";
        snprintf(obstacle.cause, sizeof obstacle.cause,
                 "it is stripped, and %.128s is refused: its build id is %s, and the program's "
                 "is %s",
                 given->items[0], tl_symbols_build_id(given->items[0]).text,
                 id.text[0] ? id.text : "missing");
    }
    return obstacle;
}
