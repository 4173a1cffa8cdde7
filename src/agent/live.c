#include "agent/live.h"

#include <errno.h>
#include <signal.h>
#include <sys/epoll.h>
#include <sys/random.h>
#include <sys/signalfd.h>

#include "agent/attach/discovery.h"
#include "base/buf.h"
#include "base/clock.h"
#include "base/log.h"

#define POLL_EVERY_MS 25
#define TICK_EVERY_NS (500 * TL_MS)
#define SCAN_EVERY_NS TL_SECOND

/* On stopping, long enough for the delayed ACKs of responses that have just been sent. */
#define LINGER_NS (400 * TL_MS)

struct agent {
    struct tl_pipeline pipeline;
    struct tl_probes *probes;
    struct tl_ring *ring;
    struct tl_discovery *discovery;
    int signals;
    int epoll;
    int64_t ticked_ns;
    int64_t scanned_ns;
    int64_t stop_ns; /* the latest time to stop, once a signal has come */
    bool warned_of_loss;
    struct tl_buf identities; /* not yet fed */
    struct tl_event latest;
    struct tl_probe_counts copied;
};

static void close_agent(struct agent *agent)
{
    tl_pipeline_close(&agent->pipeline);
    tl_discovery_free(agent->discovery);
    tl_ring_free(agent->ring);
    tl_probes_free(agent->probes);
    tl_close_fd(&agent->signals);
    tl_close_fd(&agent->epoll);
    tl_buf_free(&agent->identities);
}

static void on_event(void *context, const struct tl_event *event)
{
    struct agent *agent = context;

    agent->latest = *event;
    tl_pipeline_feed(&agent->pipeline, event);
}

static void on_identity(void *agent, const struct tl_identity_event *identity)
{
    tl_buf_add(&((struct agent *)agent)->identities, identity, sizeof *identity);
}

/* An identity takes the latest event's place in time, so that it ages and loses nothing. */
static void feed_identities(struct agent *agent)
{
    struct tl_identity_event identity;

    for (size_t at = 0; at < agent->identities.len; at += sizeof identity) {
        memcpy(&identity, agent->identities.data + at, sizeof identity);
        identity.event = (struct tl_event){.time_ns = agent->latest.time_ns,
                                           .lost = agent->latest.lost,
                                           .type = TL_EVENT_IDENTITY};
        tl_pipeline_feed(&agent->pipeline, &identity.event);
    }
    tl_buf_clear(&agent->identities);
}

static void copy_probe_counts(struct agent *agent)
{
    struct tl_counts *counts = tl_timeline_counts(agent->pipeline.timeline);
    struct tl_probe_counts now = tl_ring_counts(agent->ring);

    counts->calls_unbound += now.calls_unbound - agent->copied.calls_unbound;
    counts->connections_untracked += now.sockets_untracked - agent->copied.sockets_untracked;
    agent->copied = now;
}

static void on_skippable(void *ring, const struct tl_skip_key *key, uint64_t offset)
{
    tl_ring_skip(ring, key, offset);
}

/* Being preempted between the two clocks makes the difference too small, never too large. */
static int64_t epoch_offset_ns(void)
{
    int64_t offset_ns = INT64_MIN;

    for (int attempt = 0; attempt < 3; attempt++) {
        int64_t epoch_ns = tl_clock_ns(CLOCK_REALTIME);

        offset_ns = tl_max(offset_ns, epoch_ns - tl_clock_ns(CLOCK_MONOTONIC));
    }
    return offset_ns;
}

/* Every event from before `now_ns` must have been fed already. */
static void tick(struct agent *agent, int64_t now_ns)
{
    struct tl_tick_event event = {
        .event = {.time_ns = now_ns,
                  .lost = tl_ring_counts(agent->ring).events_lost,
                  .type = TL_EVENT_TICK},
        .epoch_offset_ns = epoch_offset_ns(),
    };

    on_event(agent, &event.event);
    agent->ticked_ns = now_ns;
}

static int open_waiting(struct agent *agent)
{
    /* Edge-triggered, or a ring with anything in it would end every wait at once. */
    struct epoll_event ring = {.events = EPOLLIN | EPOLLET};
    struct epoll_event signals = {.events = EPOLLIN};

    agent->epoll = epoll_create1(EPOLL_CLOEXEC);
    if (agent->epoll < 0 ||
        epoll_ctl(agent->epoll, EPOLL_CTL_ADD, tl_ring_fd(agent->ring), &ring) < 0 ||
        epoll_ctl(agent->epoll, EPOLL_CTL_ADD, agent->signals, &signals) < 0)
        return tl_fail(-errno, "cannot wait for events: %s.", strerror(errno));
    return 0;
}

static int start(struct agent *agent, const struct tl_options *options)
{
    struct tl_probe_options probe_options = options->probes;
    struct tl_discovery_options discovery_options = options->discovery;
    struct tl_run run = {0};
    sigset_t stopping;
    int err;

    discovery_options.on_identity = on_identity;
    discovery_options.context = agent;
    sigemptyset(&stopping);
    sigaddset(&stopping, SIGINT);
    sigaddset(&stopping, SIGTERM);
    sigprocmask(SIG_BLOCK, &stopping, NULL);
    agent->signals = signalfd(-1, &stopping, SFD_NONBLOCK | SFD_CLOEXEC);
    if (agent->signals < 0 || getrandom(&run.id_seed, sizeof run.id_seed, 0) < 0 ||
        getrandom(&probe_options.flow_seed, sizeof probe_options.flow_seed, 0) < 0 ||
        gethostname(run.host, sizeof run.host - 1) < 0)
        return tl_fail(-errno, "cannot start: %s.", strerror(errno));

    err = tl_targets_check(&options->targets);
    err = err ? err : tl_probes_load(&probe_options, &agent->probes);
    err = err ? err : tl_probes_open_ring(agent->probes, &agent->ring);
    err = err ? err : open_waiting(agent);
    err = err ? err : tl_discovery_start(&discovery_options, agent->probes, &agent->discovery);
    err = err ? err : tl_pipeline_open(&agent->pipeline, &options->outputs, &run);
    agent->pipeline.on_skippable = on_skippable;
    agent->pipeline.skip_context = agent->ring;
    return err;
}

static void warn_once(bool *warned, uint64_t count, const char *message)
{
    if (count > 0 && !*warned) {
        tl_log("warning: %s", message);
        *warned = true;
    }
}

static void wait_for_events(struct agent *agent, bool drained)
{
    struct signalfd_siginfo signal;
    struct epoll_event ready;

    tl_ring_expect_sleep(agent->ring);
    epoll_wait(agent->epoll, &ready, 1, drained ? POLL_EVERY_MS : 0);
    if (read(agent->signals, &signal, sizeof signal) > 0 && !agent->stop_ns)
        agent->stop_ns = tl_clock_ns(CLOCK_MONOTONIC) + LINGER_NS;
}

/* Returns 1 to go on, 0 to stop, or a negative errno. */
static int take_turn(struct agent *agent)
{
    const struct tl_counts *counts = tl_timeline_counts(agent->pipeline.timeline);
    int64_t now_ns = tl_clock_ns(CLOCK_MONOTONIC);

    feed_identities(agent);

    bool drained = tl_ring_drain(agent->ring, on_event, agent);
    bool stopping =
        agent->stop_ns && (now_ns >= agent->stop_ns ||
                           (drained && !tl_timeline_awaits_acks(agent->pipeline.timeline)));

    /* A reader that never catches up must still let time pass, or it would never forget. */
    if (stopping || now_ns - agent->ticked_ns >= (drained ? 1 : 4) * TICK_EVERY_NS)
        tick(agent, drained ? now_ns : agent->ticked_ns + TICK_EVERY_NS);
    copy_probe_counts(agent);
    if (stopping)
        return 0;
    if (now_ns - agent->scanned_ns >= SCAN_EVERY_NS) {
        tl_discovery_scan(agent->discovery);
        agent->scanned_ns = now_ns;
    }
    warn_once(&agent->warned_of_loss, counts->events_lost,
              "the ring was full and events were lost, so some requests are missing or marked.\n"
              "  Give the agent more CPU, or a larger --ring-size.");

    int err = tl_pipeline_flush(&agent->pipeline);

    wait_for_events(agent, drained);
    return err ? err : 1;
}

int tl_trace_live(const struct tl_options *options)
{
    struct agent agent TL_CLEANUP(close_agent) = {.signals = -1, .epoll = -1};
    int result = start(&agent, options);

    if (result < 0)
        return result;
    agent.scanned_ns = tl_clock_ns(CLOCK_MONOTONIC);
    tick(&agent, agent.scanned_ns);
    tl_log("ready");

    do
        result = take_turn(&agent);
    while (result > 0);

    return tl_pipeline_finish(&agent.pipeline, result);
}
