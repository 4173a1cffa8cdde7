/* Where in a TLS library to put the probes.
 *
 * The kernel emulates a probed `push` in about a microsecond, and single-steps most other
 * instructions in ten. OpenSSL's SSL_read and SSL_read_ex begin with one of the slow ones, but
 * both only call an unnamed function that begins with `push`; so do the two for writing. That
 * function is found by decoding the code. Where anything is in doubt, the symbol is used. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* How a function is called. The _EX forms store their count through a fourth argument. */
enum tl_tls_call {
    TL_CALL_HANDSHAKE,
    TL_CALL_READ,
    TL_CALL_READ_EX,
    TL_CALL_WRITE,
    TL_CALL_WRITE_EX,
    TL_CALL_COUNT,
};

struct tl_tls_site {
    enum tl_tls_call call;
    uint64_t offset; /* in the file: an instruction at which the call's stack is untouched */
    const char *label;
};

struct tl_tls_sites {
    struct tl_tls_site items[TL_CALL_COUNT];
    size_t count;
};

/* Returns -ENOENT unless the file defines SSL_read and SSL_write, or -ENOEXEC. */
int tl_find_tls_sites(int fd, struct tl_tls_sites *sites);
