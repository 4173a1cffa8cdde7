#include "agent/channel.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>

#include "base/log.h"

/* Room for the identities of a node's containers, all at once. */
#define PIPE_BYTES (1024 * 1024)

int tl_channel_open(struct tl_channel *channel)
{
    int ends[2];

    if (pipe2(ends, O_CLOEXEC | O_NONBLOCK) < 0)
        return tl_fail(-errno, "cannot make a pipe: %s.", strerror(errno));
    fcntl(ends[1], F_SETPIPE_SZ, PIPE_BYTES);
    *channel = (struct tl_channel){.receiving = ends[0], .sending = ends[1]};
    tl_buf_add_char(&channel->unsent, '!');
    return channel->unsent.failed ? tl_fail(-ENOMEM, "out of memory.") : 0;
}

void tl_channel_close(struct tl_channel *channel)
{
    tl_channel_end(channel);
    tl_close_fd(&channel->receiving);
    tl_buf_free(&channel->unsent);
}

void tl_channel_send(struct tl_channel *channel, const struct tl_identity_event *identity)
{
    tl_buf_add(&channel->unsent, identity, sizeof *identity);
    tl_channel_flush(channel);
}

void tl_channel_begin(struct tl_channel *channel)
{
    channel->begun = true;
    tl_channel_flush(channel);
}

void tl_channel_flush(struct tl_channel *channel)
{
    struct tl_buf *unsent = &channel->unsent;
    ssize_t sent =
        channel->begun && unsent->len > 0 ? write(channel->sending, unsent->data, unsent->len) : 0;

    if (sent > 0) {
        unsent->len -= (size_t)sent;
        memmove(unsent->data, unsent->data + sent, unsent->len);
    }
}

void tl_channel_end(struct tl_channel *channel)
{
    tl_close_fd(&channel->sending);
    channel->sending = -1;
}

bool tl_channel_await(struct tl_channel *channel)
{
    struct pollfd readable = {channel->receiving, .events = POLLIN};
    char word;

    return poll(&readable, 1, -1) > 0 && read(channel->receiving, &word, 1) == 1;
}

int tl_channel_receive(struct tl_channel *channel, struct tl_identity_event *identity)
{
    ssize_t len = read(channel->receiving, (char *)&channel->arriving + channel->arrived_bytes,
                       sizeof channel->arriving - channel->arrived_bytes);

    if (len <= 0)
        return len == 0 ? -EPIPE : 0;
    channel->arrived_bytes += (size_t)len;
    if (channel->arrived_bytes < sizeof channel->arriving)
        return 0;
    channel->arrived_bytes = 0;
    *identity = channel->arriving;
    return 1;
}
