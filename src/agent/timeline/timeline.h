/* Turns the stream of events into requests with budgets.
 *
 * It does no I/O and reads no clock: the same events always give the same requests.
 * Its memory is bounded, and whatever it leaves out is counted. */
#pragma once

#include "agent/timeline/counts.h"
#include "agent/timeline/event.h"
#include "agent/timeline/served.h"

struct tl_timeline;

struct tl_timeline *tl_timeline_new(struct tl_timeline_sink sink);
void tl_timeline_free(struct tl_timeline **timeline);

/* The event must be sound. For one that holds plaintext, `blanked` is NULL or has room for it,
 * and receives a copy with all that is private blanked, which gives the same requests. */
void tl_timeline_on_event(struct tl_timeline *timeline, const struct tl_event *event,
                          char *blanked);

/* Whether any response has been written and is waiting for its ACK. */
bool tl_timeline_awaits_acks(struct tl_timeline *timeline);

/* Hands on the requests that have been answered, and counts the rest. */
void tl_timeline_finish(struct tl_timeline *timeline);

struct tl_counts *tl_timeline_counts(struct tl_timeline *timeline);
