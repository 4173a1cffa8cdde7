#include "agent/timeline/event.h"

#include <netinet/tcp.h>

/* These keep the arithmetic on a damaged recording from overflowing. */
#define LATEST_NS (INT64_C(1) << 60)
#define LATEST_EPOCH_NS (INT64_C(1) << 62)

static bool is_time(int64_t ns)
{
    return ns >= 0 && ns < LATEST_NS;
}

size_t tl_event_size(const struct tl_event *event, size_t available)
{
    static const size_t sizes[TL_EVENT_TYPE_END] = {
        [TL_EVENT_TICK] = sizeof(struct tl_tick_event),
        [TL_EVENT_PACKET_IN] = sizeof(struct tl_packet_event),
        [TL_EVENT_PACKET_OUT] = sizeof(struct tl_packet_event),
        [TL_EVENT_ESTABLISHED] = sizeof(struct tl_established_event),
        [TL_EVENT_DESCRIBED] = sizeof(struct tl_described_event),
        [TL_EVENT_ACCEPTED] = sizeof(struct tl_socket_event),
        [TL_EVENT_RECEIVED] = sizeof(struct tl_socket_event),
        [TL_EVENT_HANDSHAKE] = sizeof(struct tl_tls_event),
        [TL_EVENT_TLS_READ] = sizeof(struct tl_tls_event),
        [TL_EVENT_TLS_WRITE] = sizeof(struct tl_tls_event),
        [TL_EVENT_IDENTITY] = sizeof(struct tl_identity_event),
        [TL_EVENT_SHED] = sizeof(struct tl_socket_event),
        [TL_EVENT_CLOSED] = sizeof(struct tl_socket_event),
    };
    const struct tl_tick_event *tick = (const void *)event;
    const struct tl_socket_event *socket = (const void *)event;
    const struct tl_tls_event *tls = (const void *)event;

    if (available < sizeof *event || event->type >= TL_EVENT_TYPE_END || !is_time(event->time_ns))
        return 0;

    size_t size = sizes[event->type];

    if (size == 0 || available < size)
        return 0;
    if (event->type == TL_EVENT_TICK)
        return tick->epoch_offset_ns > -LATEST_NS && tick->epoch_offset_ns < LATEST_EPOCH_NS ? size
                                                                                             : 0;
    if (event->type == TL_EVENT_IDENTITY)
        return size;
    if (!tl_event_is_packet(event) && (!is_time(socket->run_delay_ns) || socket->socket == 0))
        return 0;
    if (!tl_event_is_tls(event))
        return size;

    bool whole = tls->flags & TL_TLS_REWRITTEN
                     ? tls->uncopied <= tls->len
                     : (uint64_t)tls->captured + tls->uncopied == tls->len &&
                           tls->captured <= TL_MAX_CAPTURE;
    bool sound = whole && is_time(tls->entered_ns) && tls->captured <= available - size;

    return sound ? size + tls->captured : 0;
}

struct tl_str tl_packet_sack_option(const struct tl_packet_event *packet)
{
    struct tl_str rest = {(const char *)packet->options,
                          tl_min_size(packet->options_len, sizeof packet->options)};

    while (rest.len >= 2 && rest.data[0] != TCPOPT_EOL) {
        size_t len = rest.data[0] == TCPOPT_NOP ? 1 : (uint8_t)rest.data[1];

        if (len == 0 || len > rest.len)
            break;

        struct tl_str option = tl_str_take(&rest, len);

        if (option.data[0] == TCPOPT_SACK)
            return option;
    }
    return TL_STR("");
}
