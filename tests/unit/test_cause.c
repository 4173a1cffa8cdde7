/* The rule for the cause, on cases worked out by hand. The round trip is 100 ms throughout. */
#include "property.h"

#include "base/clock.h"
#include "trace/cause.h"

#define TCP TL_PHASE_TCP_HANDSHAKE
#define TLS TL_PHASE_TLS_HANDSHAKE
#define UP TL_PHASE_REQUEST_TRANSIT
#define APP TL_PHASE_APPLICATION
#define DOWN TL_PHASE_RESPONSE_TRANSIT

struct example {
    const char *name;
    const char *cause;
    int64_t cause_ms;
    int64_t ms[TL_PHASE_COUNT];
    int64_t loss_ms; /* more response transit, spent waiting for a retransmission */
    int64_t tls_round_trips;
    int64_t continues;
};

static const struct example examples[] = {
    /* clang-format off */
    {"healthy, on a new connection", "network_distance", 300,
     {[TCP] = 100, [TLS] = 102, [UP] = 50, [APP] = 1, [DOWN] = 50}, .tls_round_trips = 1},
    {"healthy, on a new connection with TLS 1.2", "network_distance", 400,
     {[TCP] = 100, [TLS] = 202, [UP] = 50, [APP] = 1, [DOWN] = 50}, .tls_round_trips = 2},
    {"healthy, on a reused connection", "network_distance", 100,
     .ms = {[UP] = 50, [APP] = 1, [DOWN] = 50}},
    {"waits 300 ms for accept", "accept_backlog", 300,
     {[TCP] = 100, [TL_PHASE_ACCEPT_QUEUE] = 300, [TLS] = 102, [UP] = 50, [APP] = 1, [DOWN] = 50},
     .tls_round_trips = 1},
    {"the worker is stopped for 300 ms", "server_busy", 300,
     .ms = {[UP] = 50, [TL_PHASE_SOCKET_QUEUE] = 300, [APP] = 1, [DOWN] = 50}},
    {"the upstream sleeps 300 ms", "application", 301,
     .ms = {[UP] = 50, [APP] = 301, [DOWN] = 50}},
    {"the client holds its second flight 200 ms", "tls_handshake", 202,
     {[TCP] = 100, [TLS] = 302, [UP] = 50, [APP] = 1, [DOWN] = 50}, .tls_round_trips = 1},

    {"distance yields to one round trip that is a quarter of the total", "application", 100,
     {[TCP] = 100, [TLS] = 100, [UP] = 50, [APP] = 100, [DOWN] = 50}, .tls_round_trips = 1},
    {"distance holds against a round trip that is under a quarter", "network_distance", 400,
     {[TCP] = 100, [TLS] = 200, [UP] = 50, [APP] = 133, [DOWN] = 50}, .tls_round_trips = 2},
    {"distance yields just past a quarter", "application", 134,
     {[TCP] = 100, [TLS] = 200, [UP] = 50, [APP] = 134, [DOWN] = 50}, .tls_round_trips = 2},
    {"distance holds against a quarter that is under a round trip", "network_distance", 100,
     .ms = {[UP] = 50, [APP] = 99, [DOWN] = 50}},

    {"loss is taken out of transit", "packet_loss", 250,
     {[UP] = 50, [APP] = 1, [DOWN] = 250}, .loss_ms = 250},
    {"transit beyond the round trip adds up both ways", "large_transfer", 300,
     .ms = {[UP] = 200, [APP] = 200, [DOWN] = 200}},
    {"100 Continue costs a round trip", "network_distance", 200,
     {[UP] = 150, [APP] = 1, [DOWN] = 50}, .continues = 1},
    {"distance is never more than the transit that was seen", "application", 40,
     .ms = {[UP] = 10, [APP] = 40}},
    {"the thread waits for a CPU", "cpu_starved", 150,
     .ms = {[UP] = 50, [TL_PHASE_RUN_QUEUE] = 150, [APP] = 149, [DOWN] = 50}},
    {"the client does not read", "slow_reader", 500,
     .ms = {[UP] = 50, [APP] = 1, [TL_PHASE_CLIENT_READ] = 500, [DOWN] = 50}},
    {"nothing was watching", "unknown", 500,
     .ms = {[TL_PHASE_UNEXPLAINED] = 500, [APP] = 1}},
    /* clang-format on */
};

static void append(struct tl_budget *budget, enum tl_phase phase, int64_t ms, bool loss)
{
    int64_t start_ns = budget->count > 0 ? budget->pieces[budget->count - 1].end_ns : 0;

    if (ms > 0)
        budget->pieces[budget->count++] =
            (struct tl_piece){start_ns, start_ns + ms * TL_MS, phase, .loss = loss};
}

static void the_example_has_its_cause(void **state)
{
    const struct example *example = *state;
    struct tl_piece pieces[TL_PHASE_COUNT + 1];
    struct tl_budget budget = {
        .pieces = pieces,
        .facts = {.min_rtt_ns = 100 * TL_MS,
                  .tls_round_trips = example->tls_round_trips,
                  .continues = example->continues},
    };

    for (enum tl_phase phase = 0; phase < TL_PHASE_COUNT; phase++)
        append(&budget, phase, example->ms[phase], false);
    append(&budget, DOWN, example->loss_ms, true);

    struct tl_verdict verdict = tl_budget_verdict(&budget);

    assert_string_equal(tl_cause_names[verdict.cause], example->cause);
    assert_int_equal(verdict.ns, example->cause_ms * TL_MS);
}

static void every_cause_is_described_with_its_time(void **state)
{
    (void)state;
    for (enum tl_cause cause = 0; cause < TL_CAUSE_COUNT; cause++) {
        TL_CLEANUP(tl_buf_free) struct tl_buf text = {0};

        tl_verdict_describe(&text, (struct tl_verdict){cause, 321 * TL_MS}, &(struct tl_facts){0});
        assert_true(tl_str_starts_with(tl_buf_str(&text), TL_STR("spent 321 ms ")) ||
                    tl_str_starts_with(tl_buf_str(&text), TL_STR("waited 321 ms ")));
    }
}

int main(void)
{
    struct CMUnitTest tests[1 + TL_COUNT(examples)] = {
        cmocka_unit_test(every_cause_is_described_with_its_time),
    };

    for (size_t i = 0; i < TL_COUNT(examples); i++)
        tests[1 + i] = (struct CMUnitTest){examples[i].name, the_example_has_its_cause,
                                           .initial_state = (void *)&examples[i]};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
