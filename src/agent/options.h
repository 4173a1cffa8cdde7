/* The agent's command line. */
#pragma once

#include "agent/attach/targets.h"
#include "agent/pipeline.h"

struct tl_options {
    struct tl_targets targets;
    struct tl_outputs outputs;
    const char *replay_path;
    size_t ring_bytes;
    bool verbose;
};

/* Returns 0 to go on, 1 once --help or --version has been answered, or -EINVAL after
 * saying what is wrong. The options borrow from argv and the environment. */
int tl_options_parse(struct tl_options *options, int argc, char **argv);
