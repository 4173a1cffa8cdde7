#include "agent/timeline/timeline.h"

#include "agent/timeline/connection.h"
#include "base/clock.h"

/* Flows that have no socket, as in a SYN flood, can never crowd out those that do. */
#define MAX_WITHOUT_SOCKET 8192
#define MAX_CONNECTIONS (TL_MAX_SOCKETS + MAX_WITHOUT_SOCKET)

/* How long a silent connection is remembered. A client that is alive answers a window
 * probe at least every two minutes; a long poll may be silent for much longer. */
#define IDLE_NS (TL_DESCRIBE_AGAIN_NS + 10 * TL_SECOND)
#define CROWDED_HANDSHAKE_NS (2 * TL_SECOND)
#define UNACKNOWLEDGED_NS (130 * TL_SECOND)
#define UNANSWERED_NS (3600 * TL_SECOND)

struct tl_timeline {
    struct tl_surroundings around;
    struct tl_map connections; /* by flow */
    size_t without_socket;
    uint32_t lost;
    int64_t now_ns;
};

struct tl_timeline *tl_timeline_new(struct tl_timeline_sink sink, const struct tl_policy *policy)
{
    struct tl_timeline *timeline = calloc(1, sizeof *timeline);

    if (timeline) {
        timeline->around.sink = sink;
        timeline->around.ledger.policy = policy;
    }
    return timeline;
}

void tl_timeline_free(struct tl_timeline **timeline)
{
    if (!*timeline)
        return;
    tl_timeline_finish(*timeline);
    tl_map_free(&(*timeline)->connections);
    tl_threads_free(&(*timeline)->around.threads);
    free(*timeline);
    *timeline = NULL;
}

struct tl_counts *tl_timeline_counts(struct tl_timeline *timeline)
{
    return &timeline->around.ledger.counts;
}

static void end_connection(struct tl_timeline *timeline, struct tl_connection *connection,
                           enum tl_ending ending)
{
    timeline->without_socket -= !connection->socket;
    tl_connection_note_losses(connection, timeline->lost, timeline->now_ns);
    tl_connection_end(connection, ending, timeline->now_ns);
}

static void remove_connection(struct tl_timeline *timeline, struct tl_connection *connection)
{
    tl_map_remove(&timeline->connections, connection->flow);
    end_connection(timeline, connection, TL_ENDING_NONE);
}

static void shed_connection(struct tl_timeline *timeline, uint64_t flow)
{
    struct tl_connection *connection = tl_map_get(&timeline->connections, flow);

    tl_timeline_counts(timeline)->connections_shed++;
    if (connection) {
        tl_map_remove(&timeline->connections, flow);
        end_connection(timeline, connection, TL_ENDING_AGENT_STOPPED);
    }
}

static bool sweep_connection(void *value, void *context)
{
    struct tl_connection *connection = value;
    struct tl_timeline *timeline = context;

    tl_connection_deliver(connection, timeline->now_ns);
    tl_connection_rest(connection, timeline->now_ns);

    const struct tl_exchanges *exchanges = &connection->conversation.exchanges;
    int64_t patience_ns = exchanges->over.first   ? UNACKNOWLEDGED_NS
                          : exchanges->open.first ? UNANSWERED_NS
                                                  : IDLE_NS;

    if (!connection->socket && timeline->without_socket > MAX_WITHOUT_SOCKET / 2)
        patience_ns = CROWDED_HANDSHAKE_NS;

    /* HTTP/2's tables cannot be had again, so such a connection is remembered for longer. */
    if (connection->conversation.http2 && patience_ns == IDLE_NS)
        patience_ns = UNANSWERED_NS;

    if (timeline->now_ns - connection->seen_ns < patience_ns)
        return true;
    end_connection(timeline, connection, TL_ENDING_TIMEOUT);
    return false;
}

static void on_tick(struct tl_timeline *timeline, const struct tl_tick_event *tick)
{
    timeline->around.epoch_offset_ns = tick->epoch_offset_ns;
    tl_map_filter(&timeline->connections, sweep_connection, timeline);
    tl_threads_expire(&timeline->around.threads, timeline->now_ns);
}

static bool is_syn(const struct tl_event *event)
{
    const struct tl_packet_event *packet = (const void *)event;

    return event->type == TL_EVENT_PACKET_IN &&
           (packet->flags & (TL_TCP_SYN | TL_TCP_ACK)) == TL_TCP_SYN;
}

/* A request can arrive on a connection older than the agent before its socket is described. */
static bool may_begin_connection(const struct tl_event *event)
{
    const struct tl_packet_event *packet = (const void *)event;

    return is_syn(event) || (event->type == TL_EVENT_PACKET_IN && packet->payload_len > 0) ||
           event->type == TL_EVENT_ESTABLISHED || event->type == TL_EVENT_DESCRIBED;
}

/* Whether the addresses and ports have passed to a new connection, the old one's close
 * being late or lost. */
static bool is_successor(const struct tl_connection *connection, const struct tl_event *event)
{
    const struct tl_packet_event *packet = (const void *)event;
    const struct tl_described_event *description = (const void *)event;

    if (is_syn(event))
        return packet->seq != connection->setup.syn_seq &&
               (!connection->socket || connection->hangup);
    if (event->type == TL_EVENT_ESTABLISHED)
        return connection->socket != 0;
    return event->type == TL_EVENT_DESCRIBED && connection->described && !description->again;
}

static struct tl_connection *add_connection(struct tl_timeline *timeline,
                                            const struct tl_event *event)
{
    bool has_room = tl_event_is_packet(event) ? timeline->without_socket < MAX_WITHOUT_SOCKET
                                              : timeline->connections.count < MAX_CONNECTIONS;
    struct tl_connection *connection =
        has_room ? tl_connection_new(&timeline->around, event) : NULL;

    if (connection && tl_map_put(&timeline->connections, event->flow, connection) == 0) {
        timeline->without_socket++;
        return connection;
    }
    free(connection);
    tl_timeline_counts(timeline)->connections_untracked += event->type == TL_EVENT_DESCRIBED;
    return NULL;
}

static struct tl_connection *find_connection(struct tl_timeline *timeline,
                                             const struct tl_event *event)
{
    struct tl_connection *connection = tl_map_get(&timeline->connections, event->flow);
    const struct tl_socket_event *socket = (const void *)event;

    if (connection && is_successor(connection, event)) {
        remove_connection(timeline, connection);
        connection = NULL;
    }
    if (may_begin_connection(event))
        return connection ? connection : add_connection(timeline, event);
    if (!connection || tl_event_is_packet(event))
        return connection;

    bool known = connection->described || event->type == TL_EVENT_CLOSED;

    return known && connection->socket == socket->socket ? connection : NULL;
}

static bool is_refusal(const struct tl_connection *connection, const struct tl_event *event)
{
    return event->type == TL_EVENT_PACKET_OUT && !connection->socket &&
           ((const struct tl_packet_event *)event)->flags & TL_TCP_RST;
}

void tl_timeline_on_event(struct tl_timeline *timeline, const struct tl_event *event,
                          struct tl_input *input)
{
    struct tl_counts *counts = tl_timeline_counts(timeline);
    int32_t newly_lost = (int32_t)(event->lost - timeline->lost);

    if (newly_lost > 0) {
        counts->events_lost += (uint64_t)newly_lost;
        timeline->lost = event->lost;
    }
    timeline->now_ns = tl_max(timeline->now_ns, event->time_ns);
    if (event->type == TL_EVENT_TICK) {
        on_tick(timeline, (const void *)event);
        return;
    }
    counts->events++;
    if (event->type == TL_EVENT_SHED) {
        shed_connection(timeline, event->flow);
        return;
    }

    struct tl_connection *connection = find_connection(timeline, event);

    if (!connection)
        return;

    bool had_socket = connection->socket;

    tl_connection_on_event(connection, event, input);
    timeline->without_socket -= !had_socket && connection->socket;
    if (event->type == TL_EVENT_CLOSED || is_refusal(connection, event))
        remove_connection(timeline, connection);
}

uint32_t tl_timeline_early_bytes(const struct tl_timeline *timeline,
                                 const struct tl_tls_event *read)
{
    const struct tl_connection *connection =
        tl_map_get(&timeline->connections, read->socket.event.flow);

    return connection ? tl_inbound_early_bytes(&connection->inbound, read) : 0;
}

static bool note_if_awaiting(void *value, void *found)
{
    const struct tl_exchange *oldest =
        ((struct tl_connection *)value)->conversation.exchanges.over.first;

    *(bool *)found |= oldest && oldest->answered && !oldest->receipt.ack_ns;
    return true;
}

bool tl_timeline_awaits_acks(struct tl_timeline *timeline)
{
    bool found = false;

    tl_map_filter(&timeline->connections, note_if_awaiting, &found);
    return found;
}

static bool stop_connection(void *value, void *context)
{
    end_connection(context, value, TL_ENDING_AGENT_STOPPED);
    return false;
}

void tl_timeline_finish(struct tl_timeline *timeline)
{
    tl_map_filter(&timeline->connections, stop_connection, timeline);
}
