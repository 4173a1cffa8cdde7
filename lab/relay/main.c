/* A link with delay, rate and loss between two new TUN devices, for kernels without netem.
 *
 *     relay CLIENT_DEVICE SERVER_DEVICE LOG
 *
 * It prints "ready", then obeys standard input until that closes. A command is `flush` or
 * `up|down SETTING NUMBER` (see lane.h). Each is answered with the size of the flushed log, and
 * the next may only be sent after that answer. */
#include <err.h>
#include <fcntl.h>
#include <linux/if_tun.h>
#include <net/if.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "lane.h"

struct link {
    struct lane up;
    struct lane down;
    FILE *log;
};

static int create_tun(const char *name)
{
    struct ifreq request = {.ifr_flags = IFF_TUN | IFF_NO_PI};
    int fd = open("/dev/net/tun", O_RDWR | O_NONBLOCK | O_CLOEXEC);

    snprintf(request.ifr_name, sizeof request.ifr_name, "%s", name);
    if (fd < 0 || ioctl(fd, TUNSETIFF, &request) < 0)
        err(EXIT_FAILURE, "cannot create the TUN device %s", name);
    return fd;
}

static struct link *create_link(const char *client_device, const char *server_device,
                                const char *log_path)
{
    struct link *link = calloc(1, sizeof *link);

    if (!link)
        err(EXIT_FAILURE, "cannot allocate the queues");
    link->log = link->up.log = link->down.log = fopen(log_path, "we");
    if (!link->log)
        err(EXIT_FAILURE, "cannot write %s", log_path);

    link->up.from_client = true;
    link->up.source_fd = link->down.sink_fd = create_tun(client_device);
    link->up.sink_fd = link->down.source_fd = create_tun(server_device);
    return link;
}

static bool apply_setting(struct link *link, char *line)
{
    char *rest = NULL;
    const char *direction = strtok_r(line, " ", &rest);
    const char *name = strtok_r(NULL, " ", &rest);

    if (!name)
        return false;

    char *end = NULL;
    uint64_t value = strtoull(rest, &end, 10);
    struct lane *lane = strcmp(direction, lane_name(&link->up)) == 0 ? &link->up : &link->down;

    return end != rest && strcmp(direction, lane_name(lane)) == 0 && lane_set(lane, name, value);
}

/* Returns false at the end of the input. */
static bool obey_command(struct link *link)
{
    char line[128];

    if (!fgets(line, sizeof line, stdin))
        return false;
    if (strcmp(line, "flush\n") != 0 && !apply_setting(link, line))
        errx(EXIT_FAILURE, "a command is `flush` or `up|down SETTING NUMBER`");

    fflush(link->log);
    dprintf(STDOUT_FILENO, "%ld\n", ftell(link->log));
    return true;
}

static void wait_until(struct pollfd *inputs, nfds_t count, uint64_t deadline_ns)
{
    uint64_t now_ns = lane_now_ns();
    uint64_t left_ns = deadline_ns > now_ns ? deadline_ns - now_ns : 0;
    struct timespec timeout = {
        .tv_sec = (time_t)(left_ns / LANE_NS_PER_S),
        .tv_nsec = (long)(left_ns % LANE_NS_PER_S),
    };

    if (ppoll(inputs, count, deadline_ns == LANE_IDLE ? NULL : &timeout, NULL) < 0)
        err(EXIT_FAILURE, "cannot wait for packets");
}

static void relay(struct link *link)
{
    enum {
        COMMANDS,
        UP,
        DOWN,
        INPUT_COUNT
    };
    struct pollfd inputs[INPUT_COUNT] = {
        [COMMANDS] = {.fd = STDIN_FILENO, .events = POLLIN},
        [UP] = {.fd = link->up.source_fd, .events = POLLIN},
        [DOWN] = {.fd = link->down.source_fd, .events = POLLIN},
    };

    for (;;) {
        uint64_t up_due_ns = lane_deliver(&link->up);
        uint64_t down_due_ns = lane_deliver(&link->down);

        wait_until(inputs, INPUT_COUNT, up_due_ns < down_due_ns ? up_due_ns : down_due_ns);
        /* A device that is down polls as an error. Rest, as this may run at real-time priority. */
        if ((inputs[UP].revents | inputs[DOWN].revents) & POLLERR)
            usleep(1000);
        if (inputs[UP].revents)
            lane_receive(&link->up);
        if (inputs[DOWN].revents)
            lane_receive(&link->down);
        if (inputs[COMMANDS].revents && !obey_command(link))
            return;
    }
}

int main(int argc, char **argv)
{
    if (argc != 4)
        errx(2, "usage: relay CLIENT_DEVICE SERVER_DEVICE LOG");

    struct link *link = create_link(argv[1], argv[2], argv[3]);

    dprintf(STDOUT_FILENO, "ready\n");
    relay(link);
    fclose(link->log);
    free(link);
    return EXIT_SUCCESS;
}
