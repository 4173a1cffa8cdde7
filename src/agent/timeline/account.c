#include "agent/timeline/account.h"

#include "base/clock.h"

/* Streams that arrive this soon after a connection's first were waiting for it too. */
#define SENT_TOGETHER_NS (10 * TL_MS)

_Static_assert(5 * TL_MAX_WAITS + 16 <= TL_MAX_CLAIMS, "every wait must fit, beside the fixed few");

/* The work on one budget. Times are on the server's clock. */
struct account {
    struct tl_connection *connection;
    const struct tl_exchange *exchange;
    struct tl_served request;
    struct tl_claims *claims;
    int64_t span_start_ns;
    int64_t span_end_ns;
    int64_t start_ns; /* of the budget, which also holds set-up and transit */
    int64_t end_ns;
    bool has_setup;
};

/* Why packet times cannot be trusted for this exchange, as a set of gaps. */
static unsigned blind_spots(const struct tl_connection *connection,
                            const struct tl_exchange *exchange)
{
    int64_t began_ns =
        exchange->packets_unseen ? exchange->first_read_ns : exchange->first_arrival_ns;

    if (began_ns < connection->doubt_ns)
        return 1u << TL_GAP_EVENTS_LOST;
    return exchange->packets_unseen ? 1u << TL_GAP_PACKETS_UNSEEN : 0;
}

bool tl_account_is_due(const struct tl_connection *connection, const struct tl_exchange *exchange,
                       int64_t now_ns)
{
    if (exchange->reset || blind_spots(connection, exchange))
        return true;
    return exchange->receipt.ack_ns &&
           !tl_resends_in_doubt(&connection->outbound.resends, &connection->path,
                                exchange->response_end, now_ns);
}

static bool waited_for_setup(const struct tl_connection *connection,
                             const struct tl_exchange *exchange)
{
    const struct tl_exchanges *exchanges = &connection->conversation.exchanges;

    if (!exchange->stream)
        return !connection->setup_charged;
    return exchange->first_arrival_ns - exchanges->first_arrival_ns < SENT_TOGETHER_NS &&
           (!exchanges->first_answer_ns || exchange->first_arrival_ns < exchanges->first_answer_ns);
}

static void claim_setup(struct account *account)
{
    struct tl_connection *connection = account->connection;
    const struct tl_setup *setup = &connection->setup;
    struct tl_budget *budget = &account->request.budget;

    if (!waited_for_setup(connection, account->exchange) ||
        !(setup->established_ns || setup->tls_start_ns))
        return;
    if (!tl_setup_is_complete(setup) || setup->syn_ns < connection->doubt_ns) {
        budget->gaps |= 1u << TL_GAP_SETUP_UNSEEN;
        return;
    }

    int64_t began_ns = tl_setup_claim(setup, &connection->path, account->span_start_ns,
                                      account->claims, &budget->facts);

    account->has_setup = began_ns != 0;
    if (account->has_setup)
        account->start_ns = tl_min(account->start_ns, began_ns);
}

static void claim_request(struct account *account)
{
    const struct tl_exchange *exchange = account->exchange;
    int64_t sent_ns = account->span_start_ns - tl_one_way_ns(&account->connection->path);
    int64_t resumed_ns = sent_ns;

    account->start_ns = sent_ns;
    claim_setup(account);

    /* While the client waits to be invited, its body is not in transit. */
    if (exchange->continue_ns && exchange->continue_ns < exchange->last_arrival_ns) {
        tl_claims_add(account->claims,
                      tl_estimated(TL_PHASE_REQUEST_TRANSIT, sent_ns, exchange->head_arrival_ns));
        resumed_ns = exchange->continue_ns;
        account->request.budget.facts.continues = 1;
    }
    tl_claims_add(account->claims,
                  tl_estimated(TL_PHASE_REQUEST_TRANSIT, resumed_ns, exchange->last_arrival_ns));
    tl_waits_claim(&account->connection->unread, account->claims,
                   account->has_setup ? account->start_ns : account->span_start_ns,
                   exchange->last_read_ns);
}

static void claim_response(struct account *account)
{
    const struct tl_exchange *exchange = account->exchange;
    const struct tl_outbound *outbound = &account->connection->outbound;
    const struct tl_path *path = &account->connection->path;
    int64_t delivered_ns;

    if (!exchange->answered)
        return;
    if (exchange->receipt.ack_ns) {
        delivered_ns = tl_outbound_delivery_ns(outbound, path, &exchange->receipt);
        account->request.last_ack_ns = exchange->receipt.ack_ns - account->span_start_ns;
    } else {
        /* As much of it as did arrive. */
        delivered_ns = outbound->acks[0].time_ns - tl_one_way_ns(path);
        account->request.budget.gaps |= 1u << TL_GAP_DELIVERY_UNCONFIRMED;
    }
    account->end_ns = tl_max(account->end_ns, delivered_ns);
    tl_claims_add(account->claims, tl_estimated(TL_PHASE_RESPONSE_TRANSIT, exchange->last_write_ns,
                                                account->end_ns));
}

static void count_mishaps(struct account *account)
{
    struct tl_mishaps now = account->connection->path.mishaps;
    struct tl_mishaps before = account->exchange->mishaps_before;
    struct tl_facts *facts = &account->request.budget.facts;

    facts->retransmits = now.retransmits - before.retransmits;
    facts->closed_windows = now.closed_windows - before.closed_windows;
}

static void claim_all(struct account *account)
{
    const struct tl_exchange *exchange = account->exchange;
    struct tl_connection *connection = account->connection;

    claim_request(account);
    claim_response(account);
    tl_claims_add(account->claims,
                  tl_measured(TL_PHASE_APPLICATION, exchange->first_read_ns, account->span_end_ns));

    tl_waits_claim(&connection->outbound.waits, account->claims, tl_exchange_turn_ns(exchange),
                   account->end_ns);
    tl_waits_claim(&connection->path.losses, account->claims, account->start_ns, account->end_ns);
    tl_waits_claim(&exchange->waits, account->claims, account->start_ns, account->end_ns);
    tl_waits_claim(&exchange->losses, account->claims, account->start_ns, account->end_ns);
    count_mishaps(account);
}

/* Without packets, only the time between the last read and the last write is certain. */
static void claim_calls_alone(struct account *account)
{
    const struct tl_exchange *exchange = account->exchange;

    account->start_ns = account->span_start_ns = exchange->first_read_ns;
    tl_claims_add(account->claims,
                  tl_measured(TL_PHASE_APPLICATION, exchange->last_read_ns, account->span_end_ns));
    tl_waits_claim(&account->connection->outbound.waits, account->claims, exchange->last_read_ns,
                   account->span_end_ns);
}

static int64_t span_end_ns(const struct tl_connection *connection,
                           const struct tl_exchange *exchange, int64_t now_ns)
{
    int64_t active_ns = tl_max(exchange->last_read_ns, exchange->last_write_ns);

    if (exchange->reset)
        active_ns = tl_max(active_ns, exchange->reset_ns);
    else if (!exchange->answered)
        active_ns = tl_max(active_ns, connection->hangup ? connection->hangup_ns : now_ns);
    return tl_max(active_ns, exchange->first_read_ns + 1);
}

static void hand_on(struct account *account)
{
    struct tl_surroundings *around = account->connection->around;
    const struct tl_setup *setup = &account->connection->setup;
    struct tl_served *request = &account->request;
    int64_t zero_ns = account->span_start_ns;
    struct tl_piece pieces[TL_MAX_PIECES];

    request->budget.pieces = pieces;
    tl_budget_divide(&request->budget, account->claims, account->start_ns, account->end_ns);
    for (size_t i = 0; i < request->budget.count; i++) {
        request->budget.pieces[i].start_ns -= zero_ns;
        request->budget.pieces[i].end_ns -= zero_ns;
    }
    if (account->has_setup && setup->tls_end_ns) {
        request->tls_start_ns = setup->tls_start_ns - zero_ns;
        request->tls_end_ns = setup->tls_end_ns - zero_ns;
    }
    request->start_ns = zero_ns + around->epoch_offset_ns;
    request->duration_ns = account->span_end_ns - zero_ns;

    around->sink.on_request(around->sink.context, request);
    request->budget.pieces = NULL;
}

/* Forgets the waits that no other exchange can claim. */
static void close_books(struct tl_connection *connection, const struct account *account)
{
    struct tl_exchanges *exchanges = &connection->conversation.exchanges;
    const struct tl_inbound *inbound = &connection->inbound;
    bool is_last = exchanges->count == 1 && inbound->tls.end >= inbound->received;

    /* Streams overlap in any order, so theirs are left to be handed over. */
    if (is_last || !connection->conversation.http2) {
        tl_waits_forget(&connection->unread, is_last ? INT64_MAX : account->span_start_ns);
        tl_waits_forget(&connection->path.losses, account->span_start_ns);
        tl_waits_forget(&connection->outbound.waits, account->span_end_ns);
    }
    exchanges->mishaps_charged = connection->path.mishaps;
    connection->setup_charged = true;
}

static struct tl_served describe(const struct tl_connection *connection,
                                 const struct tl_exchange *exchange, enum tl_ending ending,
                                 unsigned blind)
{
    bool cut_short = !exchange->answered || (!exchange->receipt.ack_ns && !blind);
    bool partial = exchange->head.marks & TL_HEAD_PARTIAL;

    if (exchange->reset)
        ending = exchange->reset;
    return (struct tl_served){
        .head = &exchange->head,
        .peers = &connection->peers,
        .stream = exchange->stream,
        .status = exchange->status,
        .grpc_status = exchange->grpc_status,
        .proxied = connection->conversation.proxied || exchange->head.marks & TL_HEAD_PROXIED,
        .aborted = cut_short && ending != TL_ENDING_AGENT_STOPPED ? ending : TL_ENDING_NONE,
        .blocked_ns = exchange->blocked_ns,
        .budget.gaps = blind | (unsigned)!exchange->answered << TL_GAP_RESPONSE_UNFINISHED |
                       (unsigned)partial << TL_GAP_HEADERS_PARTIAL,
        .budget.facts = {.min_rtt_ns = connection->path.min_rtt_ns,
                         .request_bytes = exchange->request_bytes,
                         .response_bytes = exchange->response_bytes},
    };
}

void tl_account_for(struct tl_connection *connection, const struct tl_exchange *exchange,
                    enum tl_ending ending, int64_t now_ns)
{
    struct tl_claims claims;
    unsigned blind = blind_spots(connection, exchange);
    struct account account = {
        .connection = connection,
        .exchange = exchange,
        .claims = &claims,
        .request = describe(connection, exchange, ending, blind),
        .span_start_ns = tl_min(exchange->first_arrival_ns, exchange->first_read_ns),
        .span_end_ns = span_end_ns(connection, exchange, now_ns),
    };

    claims.count = 0;
    account.end_ns = account.span_end_ns;
    tl_resends_settle(&connection->outbound.resends, &connection->path,
                      exchange->answered || exchange->reset ? exchange->response_end : INT64_MAX);
    tl_outbound_catch_up(&connection->outbound, &connection->path, now_ns);
    if (blind)
        claim_calls_alone(&account);
    else
        claim_all(&account);
    hand_on(&account);
    close_books(connection, &account);
}

void tl_account_for_connection(struct tl_connection *connection, int64_t end_ns)
{
    struct tl_setup *setup = &connection->setup;
    int64_t arrival_ns =
        setup->hello_ns ? tl_min(setup->hello_ns, setup->received_ns - 1) : setup->received_ns - 1;
    struct tl_exchange first_bytes = {.last_arrival_ns = arrival_ns,
                                      .last_read_ns = setup->received_ns};
    struct tl_claims claims;
    struct account account = {
        .connection = connection,
        .exchange = &first_bytes,
        .claims = &claims,
        .request = {.peers = &connection->peers,
                    .grpc_status = -1,
                    .longest_unread_ns = connection->longest_unread_ns,
                    .budget.facts.min_rtt_ns = connection->path.min_rtt_ns},
        .span_start_ns = arrival_ns,
        .span_end_ns = tl_max(end_ns, setup->received_ns),
        .end_ns = setup->received_ns,
    };

    /* Whatever the first bytes are, no handshake that we can see comes before them. */
    setup->is_plaintext = true;
    claims.count = 0;
    tl_resends_settle(&connection->outbound.resends, &connection->path, INT64_MAX);
    claim_request(&account);
    tl_waits_claim(&connection->path.losses, &claims, account.start_ns, account.end_ns);
    count_mishaps(&account);
    hand_on(&account);
}
