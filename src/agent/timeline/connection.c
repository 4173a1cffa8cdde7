#include "agent/timeline/connection.h"

#include <arpa/inet.h>

#include "agent/timeline/account.h"
#include "agent/timeline/calls.h"
#include "agent/timeline/handover.h"
#include "base/clock.h"

#define MAX_WINDOW_SCALE 14

/* Longer than the silence after which set-up is no longer charged. */
#define RESTS_AFTER_NS (200 * TL_MS)

/* A GOAWAY and a close_notify, which a server need not read. */
#define LONGEST_GOODBYE 80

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

/* A client that only shuts its own side goes on taking what is written. */
static void note_server_close(struct tl_connection *connection)
{
    if (connection->hangup != TL_ENDING_CLIENT_CLOSED ||
        connection->hangup_ns < connection->wrote_ns)
        tl_conversation_on_server_close(&connection->conversation);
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
    connection->path.mishaps.closed_windows += window_shut && !connection->server_window_shut;
    connection->server_window_shut = window_shut;
    if (packet->flags & TL_TCP_FIN)
        note_server_close(connection);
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

    if (event->client_port)
        name_network(peers, event);
    memcpy(peers->process_name, event->process_name, sizeof peers->process_name);
    peers->pid = event->pid;
    peers->identity = event->identity;
    peers->is_unreadable = event->unreadable;
    peers->server_port = event->server_port;
    peers->client_port = event->client_port;
    peers->ip_version = event->ip_version;
    connection->window_scale = (uint8_t)tl_min(event->window_scale, MAX_WINDOW_SCALE);
    connection->around->ledger.counts.connections += !event->again;
    connection->described = true;
}

static void on_socket_event(struct tl_connection *connection, const struct tl_socket_event *event,
                            struct tl_input *input)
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
        tl_on_accepted(connection, thread, event->event.time_ns);
        break;
    case TL_EVENT_RECEIVED:
        tl_on_received(connection, thread, event);
        break;
    case TL_EVENT_HANDSHAKE:
        tl_on_handshake(connection, thread, whole);
        break;
    case TL_EVENT_TLS_READ:
        tl_on_read(connection, thread, whole, input);
        break;
    case TL_EVENT_TLS_WRITE:
        tl_on_write(connection, thread, whole, input);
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
                            struct tl_input *input)
{
    const void *whole = event;

    tl_connection_note_losses(connection, event->lost, event->time_ns);
    connection->seen_ns = event->time_ns;

    if (event->type == TL_EVENT_PACKET_IN)
        on_packet_in(connection, whole);
    else if (event->type == TL_EVENT_PACKET_OUT)
        on_packet_out(connection, whole);
    else
        on_socket_event(connection, whole, input);
    tl_connection_deliver(connection, event->time_ns);
    if (connection->conversation.http2)
        tl_hand_over_waits(connection);
}

/* The ACK of a response's last byte can come before the write's own event, or after it. */
static void collect_receipts(struct tl_connection *connection)
{
    for (struct tl_exchange *exchange = connection->conversation.exchanges.over.first; exchange;
         exchange = exchange->next) {
        if (!exchange->answered || exchange->receipt.ack_ns)
            continue;
        exchange->receipt = tl_outbound_receipt(&connection->outbound, &connection->path,
                                                exchange->response_start, exchange->response_end);
        if (!exchange->receipt.ack_ns)
            break;
    }
}

void tl_connection_deliver(struct tl_connection *connection, int64_t now_ns)
{
    struct tl_exchanges *exchanges = &connection->conversation.exchanges;
    struct tl_exchange *exchange;

    collect_receipts(connection);
    while ((exchange = exchanges->over.first) && tl_account_is_due(connection, exchange, now_ns)) {
        tl_account_for(connection, exchange, TL_ENDING_NONE, now_ns);
        tl_exchanges_remove(exchanges, &exchanges->over, exchange);
    }
}

void tl_connection_rest(struct tl_connection *connection, int64_t now_ns)
{
    const struct tl_inbound *inbound = &connection->inbound;
    struct tl_outbound *outbound = &connection->outbound;
    bool shook_hands = connection->past_setup || connection->setup.tls_end_ns;
    bool all_done = connection->conversation.exchanges.count == 0 &&
                    inbound->tls.end >= inbound->highest &&
                    outbound->acks[0].position >= outbound->sent;

    if (!shook_hands || !all_done ||
        now_ns - connection->seen_ns < connection->path.min_rtt_ns + RESTS_AFTER_NS)
        return;
    tl_waits_free(&connection->unread);
    tl_marks_free(&outbound->departures);
    tl_marks_forget(&connection->inbound.arrivals, inbound->highest - 1);
}

static void count_fruitless(const struct tl_connection *connection, struct tl_counts *counts)
{
    const struct tl_setup *setup = &connection->setup;

    if (setup->tls_start_ns && !setup->tls_end_ns && !connection->past_setup)
        counts->handshakes_failed++;
    if (connection->described && !connection->conversation.exchanges.had_request)
        counts->connections_without_request++;
    else if (connection->described && !connection->conversation.exchanges.open.first &&
             connection->inbound.readable - connection->inbound.received > LONGEST_GOODBYE)
        counts->requests_unfinished++; /* it was never read */
}

static void end_exchanges(struct tl_connection *connection, enum tl_ending ending, int64_t now_ns)
{
    struct tl_exchanges *exchanges = &connection->conversation.exchanges;
    struct tl_counts *counts = &exchanges->ledger->counts;
    bool unknowable = ending == TL_ENDING_AGENT_STOPPED || ending == TL_ENDING_TIMEOUT;
    struct tl_exchange *exchange;

    collect_receipts(connection);
    while ((exchange = exchanges->over.first)) {
        tl_account_for(connection, exchange, ending, now_ns);
        tl_exchanges_remove(exchanges, &exchanges->over, exchange);
    }
    while ((exchange = exchanges->open.first)) {
        if (!exchange->has_head || unknowable)
            counts->requests_unfinished++;
        else if (exchange->first_read_ns < connection->doubt_ns)
            counts->requests_dropped++; /* its answer may be among the lost events */
        else
            tl_account_for(connection, exchange, ending, now_ns);
        tl_exchanges_remove(exchanges, &exchanges->open, exchange);
    }
}

void tl_connection_end(struct tl_connection *connection, enum tl_ending ending, int64_t now_ns)
{
    bool unread =
        connection->peers.is_unreadable && !connection->past_setup && connection->setup.received_ns;

    if (unread)
        tl_account_for_connection(connection,
                                  connection->hangup ? connection->hangup_ns : connection->seen_ns);
    if (ending == TL_ENDING_NONE) {
        note_server_close(connection);
        if (!unread)
            count_fruitless(connection, &connection->around->ledger.counts);
        ending = connection->hangup ? connection->hangup : TL_ENDING_SERVER_CLOSED;
    }
    end_exchanges(connection, ending, now_ns);

    /* The next connection on these ports may be given the same socket. */
    tl_tell_skippable(connection, false, 0);
    tl_tell_skippable(connection, true, 0);

    tl_conversation_free(&connection->conversation);
    tl_waits_free(&connection->unread);
    tl_waits_free(&connection->path.losses);
    tl_inbound_free(&connection->inbound);
    tl_outbound_free(&connection->outbound);
    free(connection);
}
