#include "agent/timeline/threads.h"

#include "base/array.h"
#include "base/clock.h"
#include "base/macros.h"

#define MAX_THREADS 32768
#define MAX_STALLS 64

/* Stalls that all lie within this long are kept as one of the same total length. A thread that
 * shares its core has thousands a second, and each would be a piece of every waiting budget. */
#define MERGE_WITHIN_NS TL_MS

/* A fixed pool of workers stays under this, and is never forgotten however long it idles. */
#define FEW_THREADS 1024
#define QUIET_NS (10 * TL_SECOND)

struct stall {
    int64_t start_ns;
    int64_t end_ns;
};

struct tl_thread {
    int64_t seen_ns;
    int64_t run_delay_ns;
    int64_t latest_stall_ns; /* how long the one before the latest event was */
    int64_t merging_since_ns;
    struct {
        struct stall *items; /* the latest last */
        size_t count;
        size_t capacity;
    } stalls;
};

static bool keep_if_seen_since(void *value, void *since_ns)
{
    struct tl_thread *thread = value;

    if (thread->seen_ns >= *(int64_t *)since_ns)
        return true;
    free(thread->stalls.items);
    free(thread);
    return false;
}

void tl_threads_free(struct tl_threads *threads)
{
    tl_map_filter(&threads->by_id, keep_if_seen_since, &(int64_t){INT64_MAX});
    tl_map_free(&threads->by_id);
}

void tl_threads_expire(struct tl_threads *threads, int64_t now_ns)
{
    if (threads->by_id.count > FEW_THREADS)
        tl_map_filter(&threads->by_id, keep_if_seen_since, &(int64_t){now_ns - QUIET_NS});
}

static struct tl_thread *add_thread(struct tl_threads *threads, uint32_t id)
{
    struct tl_thread *thread =
        threads->by_id.count < MAX_THREADS ? calloc(1, sizeof *thread) : NULL;

    if (thread && tl_map_put(&threads->by_id, id, thread) < 0) {
        free(thread);
        return NULL;
    }
    return thread;
}

static void add_stall(struct tl_thread *thread, struct stall stall)
{
    if (thread->stalls.count > 0 && stall.end_ns - thread->merging_since_ns < MERGE_WITHIN_NS) {
        struct stall *last = &thread->stalls.items[thread->stalls.count - 1];

        *last = (struct stall){stall.start_ns - (last->end_ns - last->start_ns), stall.end_ns};
        return;
    }
    thread->merging_since_ns = stall.start_ns;
    if (thread->stalls.count == MAX_STALLS)
        tl_array_remove(&thread->stalls, 0, MAX_STALLS / 4);
    if (tl_array_reserve(&thread->stalls, thread->stalls.count + 1))
        thread->stalls.items[thread->stalls.count++] = stall;
}

const struct tl_thread *tl_threads_observe(struct tl_threads *threads,
                                           const struct tl_socket_event *event)
{
    struct tl_thread *thread = tl_map_get(&threads->by_id, event->thread);
    int64_t now_ns = event->event.time_ns;

    if (thread) {
        int64_t stall_ns =
            tl_min(event->run_delay_ns - thread->run_delay_ns, now_ns - thread->seen_ns);

        thread->latest_stall_ns = tl_max(stall_ns, 0);
        if (stall_ns > 0)
            add_stall(thread, (struct stall){now_ns - stall_ns, now_ns});
    } else {
        thread = add_thread(threads, event->thread);
        if (!thread)
            return NULL;
    }
    thread->seen_ns = now_ns;
    thread->run_delay_ns = event->run_delay_ns;
    return thread;
}

void tl_thread_add_wait(const struct tl_thread *thread, struct tl_waits *waits, enum tl_phase rest,
                        int64_t start_ns, int64_t end_ns)
{
    size_t count = thread ? thread->stalls.count : 0;
    size_t first = count;

    while (first > 0 && thread->stalls.items[first - 1].end_ns > start_ns)
        first--;
    for (size_t i = first; i <= count; i++) {
        struct stall stall = i < count ? thread->stalls.items[i] : (struct stall){end_ns, end_ns};
        int64_t stalled_ns = tl_min(tl_max(stall.start_ns, start_ns), end_ns);

        if (rest != TL_PHASE_UNEXPLAINED)
            tl_waits_add(waits, tl_measured(rest, start_ns, stalled_ns));
        start_ns = tl_min(stall.end_ns, end_ns);
        tl_waits_add(waits, tl_measured(TL_PHASE_RUN_QUEUE, stalled_ns, start_ns));
    }
}

int64_t tl_thread_latest_stall_ns(const struct tl_thread *thread)
{
    return thread ? thread->latest_stall_ns : 0;
}
