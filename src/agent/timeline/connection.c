#include "agent/timeline/connection.h"

#include <arpa/inet.h>

#include "agent/timeline/account.h"
#include "base/clock.h"

/* Telling the probes to skip costs a system call, which less than this would not repay. */
#define WORTH_SKIPPING (64 * 1024)

#define MAX_WINDOW_SCALE 14

struct tl_connection *tl_connection_new(struct tl_surroundings *around,
                                        const struct tl_event *first)
{
    struct tl_connection *connection = calloc(1, sizeof *connection);

    if (!connection)
        return NULL;
    connection->around = around;
    connection->flow = first->flow;
    connection->lost = first->lost;
    tl_conversation_init(&connection->conversation, &around->ledger);
    return connection;
}

static void note_hangup(struct tl_connection *connection, const struct tl_packet_event *packet,
                        enum tl_ending by)
{
    if (packet->flags & (TL_TCP_FIN | TL_TCP_RST) && !connection->hangup) {
        connection->hangup = by;
        connection->hangup_ns = packet->event.time_ns;
    }
}

/* The ACK of a response's last byte can come before the write's own event, or after it. */
static void collect_receipts(struct tl_connection *connection)
{
    for (struct tl_exchange *exchange = connection->conversation.oldest;
         exchange && exchange->first_write_ns; exchange = exchange->next) {
        if (!exchange->receipt.ack_ns)
            exchange->receipt =
                tl_outbound_receipt(&connection->outbound, &connection->path,
                                    exchange->response_start, exchange->response_end);
        if (!exchange->receipt.ack_ns)
            break;
    }
}

static void on_packet_in(struct tl_connection *connection, const struct tl_packet_event *packet)
{
    bool has_window = connection->described && !(packet->flags & TL_TCP_RST);

    if (!connection->past_setup)
        tl_setup_on_packet_in(&connection->setup, packet);
    tl_inbound_on_packet(&connection->inbound, &connection->path, packet);
    if (packet->flags & TL_TCP_ACK) {
        tl_outbound_on_ack(&connection->outbound, &connection->path, packet,
                           has_window ? (int64_t)packet->window << connection->window_scale : -1);
        collect_receipts(connection);
    }
    note_hangup(connection, packet, TL_ENDING_CLIENT_CLOSED);
}

static void on_packet_out(struct tl_connection *connection, const struct tl_packet_event *packet)
{
    bool has_new_bytes = tl_outbound_on_packet(&connection->outbound, &connection->path, packet);
    bool window_shut = packet->window == 0 && !(packet->flags & TL_TCP_RST);

    if (!connection->past_setup)
        tl_setup_on_packet_out(&connection->setup, &connection->path, packet, has_new_bytes);
    if (packet->flags & TL_TCP_ACK)
        tl_inbound_on_ack(&connection->inbound, packet->ack);
    connection->path.closed_windows += window_shut && !connection->server_window_shut;
    connection->server_window_shut = window_shut;
    if (packet->flags & TL_TCP_FIN && connection->hangup != TL_ENDING_CLIENT_CLOSED)
        tl_conversation_on_server_close(&connection->conversation);
    note_hangup(connection, packet, TL_ENDING_SERVER_CLOSED);
}

static void on_established(struct tl_connection *connection,
                           const struct tl_established_event *event)
{
    connection->setup.established_ns = event->socket.event.time_ns;
    connection->setup.backlog = event->backlog;
    tl_conversation_trust(&connection->conversation);
}

static void name_network(struct tl_peers *peers, const struct tl_described_event *event)
{
    bool is_ipv4 = event->ip_version == 4;
    uint8_t address[16] = {0};
    char *text = peers->client_network;

    memcpy(address, event->client_network, is_ipv4 ? 3 : 6);
    if (inet_ntop(is_ipv4 ? AF_INET : AF_INET6, address, text,
                  sizeof peers->client_network - strlen("/48")))
        memcpy(strchr(text, '\0'), is_ipv4 ? "/24" : "/48", sizeof "/48");
}

static void on_described(struct tl_connection *connection, const struct tl_described_event *event)
{
    struct tl_peers *peers = &connection->peers;

    name_network(peers, event);
    memcpy(peers->process_name, event->process_name, sizeof peers->process_name);
    peers->pid = event->pid;
    peers->server_port = event->server_port;
    peers->client_port = event->client_port;
    peers->ip_version = event->ip_version;
    connection->window_scale = (uint8_t)tl_min(event->window_scale, MAX_WINDOW_SCALE);
    connection->around->ledger.counts.connections += !event->again;
    connection->described = true;
}

/* Bytes lay ready from since_ns until this thread took them. */
static void add_unread_time(struct tl_connection *connection, const struct tl_thread *thread,
                            int64_t since_ns, int64_t now_ns)
{
    if (since_ns)
        tl_thread_add_wait(thread, &connection->unread, TL_PHASE_SOCKET_QUEUE, since_ns, now_ns);
    connection->taken_ns = now_ns;
}

static void on_accepted(struct tl_connection *connection, const struct tl_thread *thread,
                        int64_t now_ns)
{
    int64_t queued_ns = tl_setup_queued_ns(&connection->setup);

    connection->setup.accepted_ns = now_ns;
    if (queued_ns)
        tl_thread_add_wait(thread, &connection->unread, TL_PHASE_UNEXPLAINED, queued_ns, now_ns);
    tl_conversation_trust(&connection->conversation);
}

static void on_received(struct tl_connection *connection, const struct tl_thread *thread,
                        const struct tl_socket_event *event)
{
    int64_t now_ns = event->event.time_ns;

    if (!connection->setup.received_ns)
        connection->setup.received_ns = now_ns;
    add_unread_time(connection, thread,
                    tl_inbound_on_receive(&connection->inbound, event->read_seq), now_ns);
}

static void on_handshake(struct tl_connection *connection, const struct tl_thread *thread,
                         const struct tl_tls_event *call)
{
    struct tl_setup *setup = &connection->setup;
    int64_t now_ns = call->socket.event.time_ns;

    if (connection->past_setup || setup->tls_end_ns)
        return;

    /* Once its flight has left, a stall of the server's delays nobody. */
    tl_thread_add_wait(thread, &connection->unread, TL_PHASE_UNEXPLAINED, call->entered_ns,
                       setup->server_flight_ns > call->entered_ns ? setup->server_flight_ns
                                                                  : now_ns);
    if (!setup->tls_start_ns)
        setup->tls_start_ns = call->entered_ns;
    if (call->flags & TL_TLS_SUCCEEDED) {
        setup->tls_end_ns = connection->taken_ns = now_ns;
        setup->client_flight_ns =
            tl_inbound_on_handshake_end(&connection->inbound, call->socket.read_seq, 0);
    }
}

static void offer_skip(struct tl_connection *connection, const struct tl_tls_event *call)
{
    const struct tl_timeline_sink *sink = &connection->around->sink;
    bool reads = call->socket.event.type == TL_EVENT_TLS_READ;
    uint64_t offset = (reads ? call->read_offset : call->write_offset) + call->len;
    uint64_t until = tl_conversation_skippable(&connection->conversation, reads);

    if (sink->on_skippable && until - offset >= WORTH_SKIPPING &&
        until != connection->skipping[reads]) {
        struct tl_skip_key key = {connection->flow, connection->socket, call->socket.event.type};

        connection->skipping[reads] = until;
        sink->on_skippable(sink->context, &key, until);
    }
}

static void on_read(struct tl_connection *connection, const struct tl_thread *thread,
                    const struct tl_tls_event *read, char *blanked)
{
    struct tl_setup *setup = &connection->setup;
    struct tl_read_timing timing = {.read_ns = read->socket.event.time_ns};

    /* Some servers leave the handshake to their first read. */
    connection->peers.is_plaintext = setup->is_plaintext = read->flags & TL_TLS_NONE;
    if (!connection->past_setup && !setup->is_plaintext && !setup->tls_end_ns && setup->hello_ns &&
        setup->syn_ns)
        setup->client_flight_ns = tl_inbound_on_handshake_end(
            &connection->inbound, read->socket.read_seq, (int64_t)read->len + TL_RECORD_OVERHEAD);
    connection->past_setup = true;

    /* Either the read took bytes off the socket, or they lay in the library's buffer. */
    if (tl_inbound_is_news(&connection->inbound, read->socket.read_seq))
        on_received(connection, thread, &read->socket);
    else
        add_unread_time(connection, thread, connection->taken_ns, timing.read_ns);
    timing.arrival = tl_inbound_on_plaintext(&connection->inbound, read);
    tl_outbound_note_written(&connection->outbound, read->socket.write_seq);
    tl_conversation_on_read(&connection->conversation, read, timing, blanked);
    offer_skip(connection, read);
}

static void on_write(struct tl_connection *connection, const struct tl_thread *thread,
                     const struct tl_tls_event *write, char *blanked)
{
    struct tl_outbound *outbound = &connection->outbound;
    struct tl_write_timing timing = {.start = outbound->written};
    int64_t stalled_ns = write->socket.event.time_ns - tl_thread_latest_stall_ns(thread);

    timing.done_ns = tl_outbound_on_write(outbound, write);
    timing.end = outbound->written;

    /* Only the stall that this write ended: earlier ones may have passed while the request
     * was waiting on an upstream anyway. */
    tl_waits_add(
        &outbound->waits,
        tl_measured(TL_PHASE_RUN_QUEUE, tl_max(stalled_ns, connection->used_ns), timing.done_ns));
    if (write->len > 0) {
        tl_conversation_on_write(&connection->conversation, write, timing, blanked);
        collect_receipts(connection);
        offer_skip(connection, write);
    }
}

static void on_socket_event(struct tl_connection *connection, const struct tl_socket_event *event,
                            char *blanked)
{
    const struct tl_thread *thread =
        event->thread ? tl_threads_observe(&connection->around->threads, event) : NULL;
    const void *whole = event;

    connection->socket = event->socket;
    connection->path.mss = event->mss;
    if (event->min_rtt_us != UINT32_MAX)
        connection->path.min_rtt_ns = event->min_rtt_us * TL_US;

    switch (event->event.type) {
    case TL_EVENT_ESTABLISHED:
        on_established(connection, whole);
        break;
    case TL_EVENT_DESCRIBED:
        on_described(connection, whole);
        break;
    case TL_EVENT_ACCEPTED:
        on_accepted(connection, thread, event->event.time_ns);
        break;
    case TL_EVENT_RECEIVED:
        on_received(connection, thread, event);
        break;
    case TL_EVENT_HANDSHAKE:
        on_handshake(connection, thread, whole);
        break;
    case TL_EVENT_TLS_READ:
        on_read(connection, thread, whole, blanked);
        break;
    case TL_EVENT_TLS_WRITE:
        on_write(connection, thread, whole, blanked);
        break;
    default:
        break;
    }
    connection->used_ns = event->event.time_ns;
}

void tl_connection_note_losses(struct tl_connection *connection, uint32_t lost, int64_t now_ns)
{
    if ((int32_t)(lost - connection->lost) > 0) {
        connection->lost = lost;
        connection->doubt_ns = now_ns;
        connection->outbound.window_shut_ns = connection->outbound.blocked_ns = 0;
    }
}

void tl_connection_on_event(struct tl_connection *connection, const struct tl_event *event,
                            char *blanked)
{
    const void *whole = event;

    tl_connection_note_losses(connection, event->lost, event->time_ns);
    connection->seen_ns = event->time_ns;

    if (event->type == TL_EVENT_PACKET_IN)
        on_packet_in(connection, whole);
    else if (event->type == TL_EVENT_PACKET_OUT)
        on_packet_out(connection, whole);
    else
        on_socket_event(connection, whole, blanked);
    tl_connection_deliver(connection, event->time_ns);
}

void tl_connection_deliver(struct tl_connection *connection, int64_t now_ns)
{
    struct tl_conversation *conversation = &connection->conversation;

    while (conversation->oldest && tl_account_is_due(connection, conversation->oldest, now_ns)) {
        tl_account_for(connection, conversation->oldest, TL_ENDING_NONE, now_ns);
        tl_conversation_remove_oldest(conversation);
    }
}

static void count_fruitless(const struct tl_connection *connection, struct tl_counts *counts)
{
    const struct tl_setup *setup = &connection->setup;

    if (setup->tls_start_ns && !setup->tls_end_ns && !connection->past_setup)
        counts->handshakes_failed++;
    if (connection->described && !connection->conversation.had_request)
        counts->connections_without_request++;
}

void tl_connection_end(struct tl_connection *connection, enum tl_ending ending, int64_t now_ns)
{
    struct tl_conversation *conversation = &connection->conversation;
    struct tl_counts *counts = &connection->around->ledger.counts;

    if (ending == TL_ENDING_NONE) {
        if (connection->hangup != TL_ENDING_CLIENT_CLOSED)
            tl_conversation_on_server_close(conversation);
        count_fruitless(connection, counts);
        ending = connection->hangup ? connection->hangup : TL_ENDING_SERVER_CLOSED;
    }
    for (; conversation->oldest; tl_conversation_remove_oldest(conversation)) {
        const struct tl_exchange *exchange = conversation->oldest;
        bool unknowable = ending == TL_ENDING_AGENT_STOPPED || ending == TL_ENDING_TIMEOUT;

        if (!exchange->has_head || (unknowable && !exchange->answered))
            counts->requests_unfinished++;
        else if (!exchange->answered && exchange->first_read_ns < connection->doubt_ns)
            counts->requests_dropped++; /* its answer may be among the lost events */
        else
            tl_account_for(connection, exchange, ending, now_ns);
    }

    tl_waits_free(&connection->unread);
    tl_waits_free(&connection->path.losses);
    tl_inbound_free(&connection->inbound);
    tl_outbound_free(&connection->outbound);
    free(connection);
}
