#include "trace/budget.h"

#include "base/macros.h"

void tl_claims_add(struct tl_claims *claims, struct tl_piece claim)
{
    if (claim.start_ns < claim.end_ns && claims->count < TL_MAX_CLAIMS)
        claims->items[claims->count++] = claim;
}

static bool loss_delays(enum tl_phase phase)
{
    return phase == TL_PHASE_TCP_HANDSHAKE || phase == TL_PHASE_TLS_HANDSHAKE ||
           phase == TL_PHASE_REQUEST_TRANSIT || phase == TL_PHASE_RESPONSE_TRANSIT;
}

/* The piece that begins at an instant and lasts until any claim begins or ends. */
static struct tl_piece piece_at(const struct tl_claims *claims, int64_t at_ns, int64_t limit_ns)
{
    struct tl_piece piece = {at_ns, limit_ns, .phase = TL_PHASE_UNEXPLAINED};

    for (size_t i = 0; i < claims->count; i++) {
        const struct tl_piece *claim = &claims->items[i];

        if (claim->start_ns > at_ns) {
            piece.end_ns = tl_min(piece.end_ns, claim->start_ns);
        } else if (claim->end_ns > at_ns) {
            piece.end_ns = tl_min(piece.end_ns, claim->end_ns);
            if (claim->loss) {
                piece.loss = true;
            } else if (claim->phase < piece.phase) {
                piece.phase = claim->phase;
                piece.estimated = claim->estimated;
            }
        }
    }
    piece.loss = piece.loss && loss_delays(piece.phase);
    return piece;
}

void tl_budget_divide(struct tl_budget *budget, const struct tl_claims *claims, int64_t start_ns,
                      int64_t end_ns)
{
    struct tl_piece *last = NULL;

    budget->count = 0;
    for (int64_t at_ns = start_ns; at_ns < end_ns; at_ns = last->end_ns) {
        struct tl_piece piece = piece_at(claims, at_ns, end_ns);

        if (last && last->phase == piece.phase && last->loss == piece.loss) {
            last->end_ns = piece.end_ns;
            last->estimated = last->estimated || piece.estimated;
        } else {
            last = &budget->pieces[budget->count++];
            *last = piece;
        }
    }
}

struct tl_totals tl_budget_totals(const struct tl_budget *budget)
{
    struct tl_totals totals = {0};

    for (size_t i = 0; i < budget->count; i++) {
        const struct tl_piece *piece = &budget->pieces[i];
        int64_t ns = piece->end_ns - piece->start_ns;

        totals.total_ns += ns;
        totals.phase_ns[piece->phase] += ns;
        totals.group_ns[tl_phases[piece->phase].group] += ns;
    }
    return totals;
}
