#include "agent/timeline/setup.h"

#include "base/clock.h"
#include "base/macros.h"

/* A client that is silent this much longer than a round trip was not waiting on the connection. */
#define OPENED_IN_ADVANCE_NS (100 * TL_MS)

/* An ACK that is taken establishes its connection within microseconds. */
#define REFUSED_ACK_NS (50 * TL_MS)

static void note_first(int64_t *time_ns, int64_t now_ns)
{
    if (!*time_ns)
        *time_ns = now_ns;
}

static void on_syn(struct tl_setup *setup, const struct tl_packet_event *syn)
{
    if (setup->syn_ack_ns)
        return;
    if (setup->backlog_was_full) {
        note_first(&setup->refused_ns, setup->answered_ns);
        setup->refused_syns++;
    }
    note_first(&setup->syn_ns, syn->event.time_ns);
    setup->answered_ns = syn->event.time_ns;
    setup->syn_seq = syn->seq;
    setup->backlog_was_full = syn->backlog_full;
}

void tl_setup_on_packet_in(struct tl_setup *setup, const struct tl_packet_event *packet)
{
    if (packet->flags & TL_TCP_SYN)
        on_syn(setup, packet);
    else if (setup->syn_ack_ns && packet->flags & TL_TCP_ACK)
        note_first(&setup->ack_ns, packet->event.time_ns);

    if (packet->payload_len > 0) {
        note_first(&setup->hello_ns, packet->event.time_ns);
        setup->client_spoke_last = true;
    }
}

void tl_setup_on_packet_out(struct tl_setup *setup, struct tl_path *path,
                            const struct tl_packet_event *packet, bool has_new_bytes)
{
    int64_t now_ns = packet->event.time_ns;

    if (packet->flags & TL_TCP_SYN) {
        if (setup->syn_ack_ns && !setup->ack_ns) {
            tl_waits_add(&path->losses, tl_loss(setup->syn_ack_ns, now_ns));
            path->mishaps.retransmits++;
        }
        note_first(&setup->syn_ack_ns, now_ns);
    }

    /* The client waits for a flight that begins in the clear. TLS 1.3's session tickets
     * are encrypted, and it does not wait for those. */
    if (has_new_bytes && setup->client_spoke_last) {
        setup->client_spoke_last = false;
        setup->in_server_flight = packet->record_type == TL_RECORD_HANDSHAKE ||
                                  packet->record_type == TL_RECORD_CHANGE_CIPHER_SPEC;
        setup->server_flights += setup->in_server_flight;
    }
    if (packet->payload_len > 0 && setup->in_server_flight)
        setup->server_flight_ns = now_ns;
}

/* Data before `established` means that a full backlog refused the ACK. The ACK's own time
 * would not do, since TCP_DEFER_ACCEPT ignores it too, at no cost to the client. */
int64_t tl_setup_queued_ns(const struct tl_setup *setup)
{
    return setup->hello_ns ? tl_min(setup->established_ns, setup->hello_ns) : setup->established_ns;
}

bool tl_setup_is_complete(const struct tl_setup *setup)
{
    return setup->syn_ns && setup->ack_ns && setup->hello_ns && setup->established_ns &&
           (setup->is_plaintext || setup->client_flight_ns);
}

static void claim_accept_queue(const struct tl_setup *setup, int64_t not_before_ns,
                               struct tl_claims *claims, struct tl_facts *facts)
{
    int64_t queued_ns = tl_setup_queued_ns(setup);
    bool ack_refused = setup->established_ns - queued_ns > REFUSED_ACK_NS;

    /* Data that was refused with the ACK must be sent again, which may outlast the accept. */
    int64_t end_ns = ack_refused || !setup->accepted_ns ? setup->received_ns : setup->accepted_ns;

    tl_claims_add(claims,
                  tl_measured(TL_PHASE_ACCEPT_QUEUE, tl_max(queued_ns, not_before_ns), end_ns));
    facts->backlog = setup->backlog;
    facts->refused += ack_refused;
}

static void claim_tcp(const struct tl_setup *setup, int64_t way_ns, struct tl_claims *claims,
                      struct tl_facts *facts)
{
    tl_claims_add(claims, tl_estimated(TL_PHASE_TCP_HANDSHAKE, setup->syn_ns - way_ns,
                                       setup->ack_ns - way_ns));
    if (setup->refused_ns)
        tl_claims_add(claims,
                      tl_measured(TL_PHASE_ACCEPT_QUEUE, setup->refused_ns, setup->answered_ns));
    facts->refused += setup->refused_syns;
}

static void claim_tls(const struct tl_setup *setup, int64_t way_ns, int64_t start_ns,
                      int64_t arrival_ns, struct tl_claims *claims, struct tl_facts *facts)
{
    int64_t could_send_ns =
        tl_max(setup->client_flight_ns - way_ns, setup->server_flight_ns + way_ns);
    bool false_start = setup->server_flights > 1 && setup->server_flight_ns + way_ns > arrival_ns;

    tl_claims_add(claims, tl_estimated(TL_PHASE_TLS_HANDSHAKE, start_ns,
                                       tl_min(could_send_ns, arrival_ns - way_ns)));
    tl_claims_add(claims,
                  tl_measured(TL_PHASE_TLS_HANDSHAKE, setup->client_flight_ns, setup->tls_end_ns));
    facts->tls_round_trips = setup->server_flights - false_start;
}

int64_t tl_setup_claim(const struct tl_setup *setup, const struct tl_path *path, int64_t arrival_ns,
                       struct tl_claims *claims, struct tl_facts *facts)
{
    int64_t longest_silence_ns = path->min_rtt_ns + OPENED_IN_ADVANCE_NS;
    int64_t way_ns = tl_one_way_ns(path);

    /* Some HTTP/2 clients send no request until the server has greeted them. */
    int64_t ready_ns =
        tl_max(setup->is_plaintext ? setup->hello_ns
                                   : tl_max(setup->client_flight_ns, setup->server_flight_ns),
               setup->greeting_ns < arrival_ns ? setup->greeting_ns : 0);
    bool connected_in_advance = setup->hello_ns - setup->ack_ns > longest_silence_ns;
    int64_t connected_ns = (connected_in_advance ? setup->hello_ns : setup->ack_ns) - way_ns;

    if (arrival_ns - ready_ns > longest_silence_ns)
        return 0;
    claim_accept_queue(setup, connected_in_advance ? setup->hello_ns : 0, claims, facts);
    if (!setup->is_plaintext)
        claim_tls(setup, way_ns, connected_ns, arrival_ns, claims, facts);
    if (connected_in_advance)
        return connected_ns;
    claim_tcp(setup, way_ns, claims, facts);
    return setup->syn_ns - way_ns;
}
