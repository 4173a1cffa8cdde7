/* Where in a TLS library to put the probes.
 *
 * The kernel emulates a few kinds of probed instruction in about a microsecond, and single-steps
 * the others in ten. So a probe goes on a function's first emulated instruction, if its arguments
 * and its frame are still untouched there. OpenSSL's SSL_read and SSL_read_ex have none, but both
 * only call an unnamed function that has; so do the two for writing. All this is found by decoding
 * the code. Where anything is in doubt, the symbol is used. */
#pragma once

#include "agent/attach/elf_file.h"

/* How a function is called. The _EX forms store their count through a fourth argument,
 * and _EX2 through a fifth. */
enum tl_tls_call {
    TL_CALL_HANDSHAKE,
    TL_CALL_READ,
    TL_CALL_READ_EX,
    TL_CALL_WRITE,
    TL_CALL_WRITE_EX,
    TL_CALL_WRITE_EX2,
    TL_CALL_COUNT,
};

struct tl_tls_site {
    enum tl_tls_call call;
    uint64_t offset; /* in the file: an instruction at which the call's stack is untouched */
    const char *label;
    bool emulated;
};

struct tl_tls_sites {
    struct tl_tls_site items[TL_CALL_COUNT];
    size_t count;
};

/* `symbols` may be the same file as `code`. Unless it is `trusted`, a symbol counts only where the
 * code itself has a function begin. Returns -ENOENT without functions to read and to write. */
int tl_find_tls_sites(const struct tl_elf *code, const struct tl_elf *symbols, bool trusted,
                      struct tl_tls_sites *sites);
