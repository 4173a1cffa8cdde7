#include "agent/attach/tls_sites.h"

#include <errno.h>

#include "agent/attach/instruction.h"
#include "base/macros.h"

/* A wrapper reaches its call, and a function its site, within this many instructions. */
#define WRAPPER_INSTRUCTIONS 24
#define PROLOGUE_INSTRUCTIONS 4

struct pair {
    const char *plain;
    const char *ex;
    const char *shared; /* a label for the function behind both */
    enum tl_tls_call plain_call;
    enum tl_tls_call ex_call;
    const char *ex2; /* where there is one, the _ex form only passes its arguments on to it */
};

static const struct pair pairs[] = {
    {"SSL_read", "SSL_read_ex", "the function behind SSL_read", TL_CALL_READ, TL_CALL_READ_EX,
     NULL},
    {"SSL_write", "SSL_write_ex", "the function behind SSL_write", TL_CALL_WRITE, TL_CALL_WRITE_EX,
     "SSL_write_ex2"},
};

struct search {
    const struct tl_elf *code;
    const struct tl_elf *symbols;
    bool trusted;
    struct tl_tls_sites *sites;
};

static bool decode(const struct tl_elf *elf, uint64_t address, struct tl_instruction *out)
{
    uint8_t code[TL_MAX_INSTRUCTION_BYTES];
    uint64_t offset;
    size_t len = tl_elf_code(elf, address, code, sizeof code, &offset);

    if (elf->header.e_machine == EM_AARCH64)
        return tl_decode_arm64(code, len, address, out);
    return elf->header.e_machine == EM_X86_64 && tl_decode_x86_64(code, len, address, out);
}

/* An emulated instruction that every call of a function reaches as it was entered, or 0. */
static uint64_t cheap_site(const struct tl_elf *elf, uint64_t address)
{
    struct tl_instruction next;

    for (int i = 0; i < PROLOGUE_INSTRUCTIONS && decode(elf, address, &next); i++) {
        if (next.emulated)
            return address;
        if (next.flow != TL_FLOW_NEXT || next.changed_arguments || next.changes_frame)
            break;
        address += next.len;
    }
    return 0;
}

/* The function that a wrapper calls first, with its own first arguments unchanged, or 0. */
static uint64_t wrapped_function(const struct tl_elf *elf, struct tl_function wrapper,
                                 unsigned arguments)
{
    uint64_t address = wrapper.address;
    struct tl_instruction next;

    for (int i = 0; i < WRAPPER_INSTRUCTIONS && address - wrapper.address < wrapper.size; i++) {
        if (!decode(elf, address, &next) || next.flow == TL_FLOW_OTHER ||
            (next.changed_arguments & ((1U << arguments) - 1)))
            return 0;
        if (next.flow == TL_FLOW_CALL)
            return next.target;
        address += next.len;
    }
    return 0;
}

static bool find_function(const struct search *search, const char *name, struct tl_function *out)
{
    return tl_elf_find_function(search->symbols, name, out) &&
           (search->trusted || tl_elf_begins_function(search->code, out->address));
}

static bool add_site(const struct search *search, uint64_t function, enum tl_tls_call call,
                     const char *label)
{
    uint64_t cheap = cheap_site(search->code, function);
    struct tl_tls_site site = {.call = call, .label = label, .emulated = cheap != 0};
    uint8_t first;

    if (!tl_elf_code(search->code, cheap ? cheap : function, &first, sizeof first, &site.offset))
        return false;
    search->sites->items[search->sites->count++] = site;
    return true;
}

/* The function that both call, if it has a cheap site, or 0. */
static uint64_t shared_function(const struct tl_elf *elf, struct tl_function plain,
                                struct tl_function extended)
{
    /* The plain form widens its length and supplies the other arguments. */
    uint64_t shared = wrapped_function(elf, extended, 4);

    return shared && shared == wrapped_function(elf, plain, 2) && cheap_site(elf, shared) ? shared
                                                                                          : 0;
}

/* A program that is linked statically may have only the form that it calls. */
static bool add_pair(const struct search *search, const struct pair *pair)
{
    struct tl_function plain;
    struct tl_function ex;
    struct tl_function ex2;
    bool has_plain = find_function(search, pair->plain, &plain);
    bool has_ex = find_function(search, pair->ex, &ex);
    bool has_ex2 = pair->ex2 && find_function(search, pair->ex2, &ex2);
    uint64_t shared = has_plain && (has_ex || has_ex2)
                          ? shared_function(search->code, plain, has_ex2 ? ex2 : ex)
                          : 0;

    if (shared)
        return add_site(search, shared, has_ex2 ? TL_CALL_WRITE_EX2 : pair->ex_call, pair->shared);
    has_ex = has_ex && add_site(search, ex.address, pair->ex_call, pair->ex);
    has_plain = has_plain && add_site(search, plain.address, pair->plain_call, pair->plain);
    return has_ex || has_plain;
}

int tl_find_tls_sites(const struct tl_elf *code, const struct tl_elf *symbols, bool trusted,
                      struct tl_tls_sites *sites)
{
    struct search search = {code, symbols, trusted, sites};
    struct tl_function handshake;

    sites->count = 0;
    for (size_t i = 0; i < TL_COUNT(pairs); i++) {
        if (!add_pair(&search, &pairs[i]))
            return -ENOENT;
    }
    if (find_function(&search, "SSL_do_handshake", &handshake))
        add_site(&search, handshake.address, TL_CALL_HANDSHAKE, "SSL_do_handshake");
    return 0;
}
