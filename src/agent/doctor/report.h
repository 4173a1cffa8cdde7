/* The doctor's findings, as text or as one JSON object a line. */
#pragma once

#include "agent/attach/census.h"
#include "agent/attach/procfs.h"
#include "agent/attach/symbols.h"
#include "base/buf.h"

enum tl_verdict {
    TL_VERDICT_OK,
    TL_VERDICT_LIMITED, /* the agent would run, and miss something */
    TL_VERDICT_FAILED,  /* it would not run */
};

struct tl_finding {
    enum tl_verdict verdict;
    const char *detail;
    const char *remedy; /* or NULL */
};

struct tl_probed_file {
    struct tl_proc_name path;
    struct tl_tls_code code;
};

/* The processes that run one program on the same ports. */
struct tl_server {
    struct tl_proc_name program;
    uint32_t pid; /* the oldest's */
    uint64_t started;
    size_t processes;
    uint32_t netns;
    uint16_t ports[64]; /* ascending */
    size_t port_count;
    struct tl_identity_event identity;

    const char *reads;    /* tls, plaintext, connections or unknown */
    const char *obstacle; /* or NULL */
    struct tl_probed_file files[TL_MAX_TLS_FILES];
    size_t file_count;
};

struct tl_report {
    bool json;
    bool failed;
    struct tl_buf out;
};

/* `kind` is "check" or "hook". */
void tl_report_check(struct tl_report *report, const char *kind, const char *name,
                     struct tl_finding finding);

void tl_report_server(struct tl_report *report, const struct tl_server *server,
                      struct tl_finding finding);
