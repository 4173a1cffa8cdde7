#include "trace/cause.h"

#include <inttypes.h>

#include "base/duration.h"

/* The time that a phase must take on a link of this length, however well all else goes. */
static int64_t distance_ns(enum tl_phase phase, const struct tl_facts *facts)
{
    int64_t rtt_ns = facts->min_rtt_ns;

    switch (phase) {
    case TL_PHASE_TCP_HANDSHAKE:
        return rtt_ns;
    case TL_PHASE_TLS_HANDSHAKE:
        return rtt_ns * facts->tls_round_trips;
    case TL_PHASE_REQUEST_TRANSIT:
        return rtt_ns / 2 + rtt_ns * facts->continues;
    case TL_PHASE_RESPONSE_TRANSIT:
        return rtt_ns / 2;
    default:
        return 0;
    }
}

static void score_causes(const struct tl_budget *budget, int64_t score_ns[TL_CAUSE_COUNT])
{
    int64_t left_ns[TL_PHASE_COUNT] = {0};

    for (size_t i = 0; i < budget->count; i++) {
        const struct tl_piece *piece = &budget->pieces[i];
        int64_t *sum_ns = piece->loss ? &score_ns[TL_CAUSE_PACKET_LOSS] : &left_ns[piece->phase];

        *sum_ns += piece->end_ns - piece->start_ns;
    }
    for (enum tl_phase phase = 0; phase < TL_PHASE_COUNT; phase++) {
        int64_t travel_ns = tl_min(left_ns[phase], distance_ns(phase, &budget->facts));

        score_ns[TL_CAUSE_NETWORK_DISTANCE] += travel_ns;
        score_ns[tl_phases[phase].cause] += left_ns[phase] - travel_ns;
    }
}

struct tl_verdict tl_budget_verdict(const struct tl_budget *budget)
{
    int64_t score_ns[TL_CAUSE_COUNT] = {0};
    struct tl_verdict other = {TL_CAUSE_UNKNOWN, 0};
    int64_t total_ns = 0;

    score_causes(budget, score_ns);
    for (enum tl_cause cause = 0; cause < TL_CAUSE_COUNT; cause++) {
        total_ns += score_ns[cause];
        if (cause != TL_CAUSE_NETWORK_DISTANCE && score_ns[cause] > other.ns)
            other = (struct tl_verdict){cause, score_ns[cause]};
    }

    /* Distance is always there and hard to change, so it yields to anything substantial. */
    struct tl_verdict distance = {TL_CAUSE_NETWORK_DISTANCE, score_ns[TL_CAUSE_NETWORK_DISTANCE]};
    bool substantial = other.ns >= budget->facts.min_rtt_ns && other.ns >= total_ns / 4;

    return distance.ns > other.ns && !substantial ? distance : other;
}

static const char *plural(int64_t count)
{
    return count == 1 ? "" : "s";
}

static void add_supporting_facts(struct tl_buf *out, enum tl_cause cause,
                                 const struct tl_facts *facts)
{
    switch (cause) {
    case TL_CAUSE_NETWORK_DISTANCE:
        tl_buf_printf(out, " of %s each", tl_duration(facts->min_rtt_ns).text);
        break;
    case TL_CAUSE_PACKET_LOSS:
        if (facts->retransmits > 0)
            tl_buf_printf(out, ", over %" PRId64 " retransmission%s", facts->retransmits,
                          plural(facts->retransmits));
        break;
    case TL_CAUSE_ACCEPT_BACKLOG:
        if (facts->backlog > 0)
            tl_buf_printf(out, ", behind %" PRId64 " connection%s", facts->backlog,
                          plural(facts->backlog));
        if (facts->refused > 0)
            tl_buf_add_text(out, ", and a full backlog turned it away at first");
        break;
    case TL_CAUSE_LARGE_TRANSFER:
        tl_buf_printf(out, ", with bodies of %" PRId64 " bytes up and %" PRId64 " down",
                      facts->request_bytes, facts->response_bytes);
        break;
    default:
        break;
    }
}

void tl_verdict_describe(struct tl_buf *out, struct tl_verdict verdict,
                         const struct tl_facts *facts)
{
    /* The words before and after the duration. */
    static const char *const clauses[TL_CAUSE_COUNT][2] = {
        [TL_CAUSE_UNKNOWN] = {"spent", "where nothing was watching"},
        [TL_CAUSE_NETWORK_DISTANCE] = {"spent", "on round trips"},
        [TL_CAUSE_PACKET_LOSS] = {"waited", "for lost packets to be sent again"},
        [TL_CAUSE_CPU_STARVED] = {"waited", "for the serving thread to get a CPU"},
        [TL_CAUSE_ACCEPT_BACKLOG] = {"waited", "for accept"},
        [TL_CAUSE_SERVER_BUSY] = {"waited", "in the socket's buffer for the server to read it"},
        [TL_CAUSE_TLS_HANDSHAKE] = {"spent", "in the TLS handshake, beyond its round trips"},
        [TL_CAUSE_LARGE_TRANSFER] = {"spent", "in transit, beyond the round trip"},
        [TL_CAUSE_SLOW_READER] = {"waited", "for the client to read the response"},
        [TL_CAUSE_APPLICATION] = {"spent", "in the application and its upstreams"},
        [TL_CAUSE_DNS] = {"waited", "for DNS"},
        [TL_CAUSE_FAILED_ATTEMPT] = {"spent", "on attempts that failed"},
        [TL_CAUSE_CLIENT_QUEUE] = {"waited", "on the device"},
    };
    const char *const *clause = clauses[verdict.cause];

    tl_buf_printf(out, "%s %s %s", clause[0], tl_duration(verdict.ns).text, clause[1]);
    add_supporting_facts(out, verdict.cause, facts);
}
