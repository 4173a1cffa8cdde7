#include "agent/timeline/calls.h"

/* A body shorter than this has usually gone by before the probes could hear of it. */
#define WORTH_SKIPPING (32 * 1024)

/* Bytes lay ready from since_ns until this thread took them. */
static void add_unread_time(struct tl_connection *connection, const struct tl_thread *thread,
                            int64_t since_ns, int64_t now_ns)
{
    if (since_ns)
        tl_thread_add_wait(thread, &connection->unread, TL_PHASE_SOCKET_QUEUE, since_ns, now_ns);
    connection->taken_ns = now_ns;
}

void tl_on_accepted(struct tl_connection *connection, const struct tl_thread *thread,
                    int64_t now_ns)
{
    int64_t queued_ns = tl_setup_queued_ns(&connection->setup);

    connection->setup.accepted_ns = now_ns;
    if (queued_ns)
        tl_thread_add_wait(thread, &connection->unread, TL_PHASE_UNEXPLAINED, queued_ns, now_ns);
    tl_conversation_trust(&connection->conversation);
}

void tl_on_received(struct tl_connection *connection, const struct tl_thread *thread,
                    const struct tl_socket_event *event)
{
    int64_t now_ns = event->event.time_ns;
    int64_t since_ns = tl_inbound_on_receive(&connection->inbound, event->read_seq);
    bool is_first = !connection->setup.received_ns;

    if (is_first)
        connection->setup.received_ns = now_ns;

    /* Where no request can be told from the next, only the first wait has a place in a budget. */
    if (since_ns)
        connection->longest_unread_ns = tl_max(connection->longest_unread_ns, now_ns - since_ns);
    if (is_first || !connection->peers.is_unreadable || connection->past_setup)
        add_unread_time(connection, thread, since_ns, now_ns);
    else
        tl_marks_forget(&connection->inbound.arrivals, connection->inbound.received);
}

void tl_on_handshake(struct tl_connection *connection, const struct tl_thread *thread,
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
    if (!setup->tls_start_ns) {
        /* What a server reads before its TLS library does can only be a PROXY header. */
        connection->conversation.proxied = setup->received_ns &&
                                           setup->received_ns < call->entered_ns &&
                                           !(call->flags & TL_TLS_BUFFERED);
        setup->tls_start_ns = call->entered_ns;
    }
    if (call->flags & TL_TLS_SUCCEEDED) {
        setup->tls_end_ns = connection->taken_ns = now_ns;
        setup->client_flight_ns =
            tl_inbound_on_handshake_end(&connection->inbound, call->socket.read_seq, 0);
    }
}

void tl_tell_skippable(struct tl_connection *connection, bool reads, uint64_t until)
{
    const struct tl_timeline_sink *sink = &connection->around->sink;
    struct tl_skip_key key = {connection->flow, connection->socket,
                              reads ? TL_EVENT_TLS_READ : TL_EVENT_TLS_WRITE};

    if (sink->on_skippable && until != connection->skipping[reads])
        sink->on_skippable(sink->context, &key, until);
    connection->skipping[reads] = until;
}

static void offer_skip(struct tl_connection *connection, bool reads)
{
    uint64_t ahead = tl_conversation_skippable(&connection->conversation, reads);

    if (ahead >= WORTH_SKIPPING)
        tl_tell_skippable(connection, reads,
                          ahead == INT64_MAX ? UINT64_MAX
                                             : connection->conversation.offsets[reads] + ahead);
}

static void end_setup(struct tl_connection *connection, const struct tl_tls_event *read)
{
    struct tl_setup *setup = &connection->setup;

    connection->past_setup = true;
    connection->peers.is_plaintext = setup->is_plaintext = read->flags & TL_TLS_NONE;

    /* Some servers leave the handshake to their first read. */
    if (!setup->is_plaintext && !setup->tls_end_ns && setup->hello_ns && setup->syn_ns)
        setup->client_flight_ns = tl_inbound_on_handshake_end(
            &connection->inbound, read->socket.read_seq, (int64_t)read->len + TL_RECORD_OVERHEAD);
}

void tl_on_read(struct tl_connection *connection, const struct tl_thread *thread,
                const struct tl_tls_event *read, struct tl_input *input)
{
    struct tl_timing timing = {.now_ns = read->socket.event.time_ns};

    if (!connection->past_setup)
        end_setup(connection, read);

    /* Either the read took bytes off the socket, or they lay in the library's buffer. */
    if (tl_inbound_is_news(&connection->inbound, read->socket.read_seq))
        tl_on_received(connection, thread, &read->socket);
    else
        add_unread_time(connection, thread, connection->taken_ns, timing.now_ns);
    timing.arrival = tl_inbound_on_plaintext(&connection->inbound, read);
    tl_outbound_note_written(&connection->outbound, read->socket.write_seq);
    tl_conversation_on_plaintext(&connection->conversation, read, input, &timing);
    offer_skip(connection, true);
}

void tl_on_write(struct tl_connection *connection, const struct tl_thread *thread,
                 const struct tl_tls_event *write, struct tl_input *input)
{
    struct tl_outbound *outbound = &connection->outbound;
    struct tl_timing timing = {.start = outbound->written,
                               .previous_write_ns = connection->wrote_ns};
    int64_t stalled_ns = write->socket.event.time_ns - tl_thread_latest_stall_ns(thread);

    timing.now_ns = tl_max(tl_outbound_on_write(outbound, write), connection->wrote_ns);
    timing.end = outbound->written;

    /* Only the stall that this write ended: earlier ones may have passed while the request
     * was waiting on an upstream anyway. */
    tl_waits_add(
        &outbound->waits,
        tl_measured(TL_PHASE_RUN_QUEUE, tl_max(stalled_ns, connection->used_ns), timing.now_ns));
    if (write->len == 0)
        return;
    if (!connection->wrote_ns)
        connection->setup.greeting_ns = timing.now_ns;
    connection->wrote_ns = timing.now_ns;
    tl_conversation_on_plaintext(&connection->conversation, write, input, &timing);
    offer_skip(connection, false);
}
