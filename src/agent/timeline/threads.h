/* When the serving threads were runnable and not running.
 *
 * The kernel keeps only each thread's total, so its growth between two events
 * is placed just before the later one. */
#pragma once

#include "agent/bpf/events.h"
#include "agent/timeline/waits.h"
#include "base/map.h"

struct tl_thread;

struct tl_threads {
    struct tl_map by_id;
};

void tl_threads_free(struct tl_threads *threads);

/* Notes an event that a thread caused. Returns NULL if there is no room for the thread. */
const struct tl_thread *tl_threads_observe(struct tl_threads *threads,
                                           const struct tl_socket_event *event);

/* Where threads come and go, forgets those that have gone quiet. */
void tl_threads_expire(struct tl_threads *threads, int64_t now_ns);

/* Adds the time between two moments: the thread's recent stalls as `run_queue`, and what is left
 * as `rest`, unless that is `unexplained`. The thread may be NULL. */
void tl_thread_add_wait(const struct tl_thread *thread, struct tl_waits *waits, enum tl_phase rest,
                        int64_t start_ns, int64_t end_ns);

/* How long the thread was stalled between its last two events. */
int64_t tl_thread_latest_stall_ns(const struct tl_thread *thread);
