#include <signal.h>

#include "agent/live.h"

#define EXIT_USAGE 2

int main(int argc, char **argv)
{
    struct tl_options options;
    int result = tl_options_parse(&options, argc, argv);

    if (result)
        return result < 0 ? EXIT_USAGE : EXIT_SUCCESS;

    /* A reader that goes away, or a file that grows too large, is reported like any failure. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);

    result = options.replay_path ? tl_replay(options.replay_path, &options.outputs)
                                 : tl_trace_live(&options);
    return result < 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}
