/* Attaches the textbook probes to one process, and consumes their events without looking at them.
 *
 *     textbook LIBSSL PID
 *
 * It says "ready" on standard error, and on SIGTERM prints how many events it consumed. */
#include <bpf/libbpf.h>
#include <err.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "textbook.skel.h"

enum {
    POLL_TIMEOUT_MS = 100
};

static volatile sig_atomic_t stopping;

static void stop(int number)
{
    stopping = number;
}

static int count_event(void *count, void *event, size_t size)
{
    (void)event;
    (void)size;
    ++*(unsigned long *)count;
    return 0;
}

static struct textbook *load(pid_t pid)
{
    struct textbook *bpf = textbook__open();
    struct stat namespace;

    if (!bpf || stat("/proc/self/ns/pid", &namespace) < 0)
        err(EXIT_FAILURE, "cannot prepare the BPF programs");
    bpf->rodata->namespace_device = namespace.st_dev;
    bpf->rodata->namespace_inode = namespace.st_ino;
    bpf->rodata->target_pid = (__u32)pid;
    if (textbook__load(bpf) < 0)
        err(EXIT_FAILURE, "cannot load the BPF programs");
    return bpf;
}

static struct bpf_link *attach(const struct textbook *bpf, const char *libssl, pid_t pid,
                               const char *symbol, bool on_return)
{
    const struct bpf_program *program = on_return ? bpf->progs.on_return : bpf->progs.on_entry;
    LIBBPF_OPTS(bpf_uprobe_opts, options, .func_name = symbol, .retprobe = on_return);
    struct bpf_link *link = bpf_program__attach_uprobe_opts(program, pid, libssl, 0, &options);

    if (!link)
        err(EXIT_FAILURE, "cannot probe %s in %s", symbol, libssl);
    return link;
}

static unsigned long consume_until_stopped(const struct textbook *bpf)
{
    unsigned long count = 0;
    struct ring_buffer *ring =
        ring_buffer__new(bpf_map__fd(bpf->maps.events), count_event, &count, NULL);

    if (!ring)
        err(EXIT_FAILURE, "cannot open the ring");
    signal(SIGTERM, stop);
    fputs("ready\n", stderr);
    while (!stopping) {
        if (ring_buffer__poll(ring, POLL_TIMEOUT_MS) < 0 && errno != EINTR)
            err(EXIT_FAILURE, "cannot read the ring");
    }
    ring_buffer__consume(ring);
    ring_buffer__free(ring);
    return count;
}

int main(int argc, char **argv)
{
    pid_t pid = argc == 3 ? (pid_t)strtol(argv[2], NULL, 10) : 0;

    if (pid <= 0)
        errx(2, "usage: textbook LIBSSL PID");

    const char *libssl = argv[1];
    struct textbook *bpf = load(pid);
    struct bpf_link *links[] = {
        attach(bpf, libssl, pid, "SSL_read", false),
        attach(bpf, libssl, pid, "SSL_read", true),
        attach(bpf, libssl, pid, "SSL_write", false),
        attach(bpf, libssl, pid, "SSL_write", true),
    };

    printf("%lu\n", consume_until_stopped(bpf));
    for (size_t i = 0; i < sizeof links / sizeof links[0]; i++)
        bpf_link__destroy(links[i]);
    textbook__destroy(bpf);
    return EXIT_SUCCESS;
}
