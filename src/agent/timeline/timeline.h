/* Turns the stream of events into requests with budgets.
 *
 * It does no I/O and reads no clock: the same events always give the same requests.
 * Its memory is bounded, and whatever it leaves out is counted. */
#pragma once

#include "agent/protocol/input.h"
#include "agent/protocol/policy.h"
#include "agent/timeline/counts.h"
#include "agent/timeline/event.h"
#include "agent/timeline/served.h"

struct tl_timeline;

/* The policy must outlive it. */
struct tl_timeline *tl_timeline_new(struct tl_timeline_sink sink, const struct tl_policy *policy);
void tl_timeline_free(struct tl_timeline **timeline);

/* The event must be sound. `input` holds its plaintext, if it has any, and is left with the rest.
 */
void tl_timeline_on_event(struct tl_timeline *timeline, const struct tl_event *event,
                          struct tl_input *input);

/* How many of the first bytes of a read without TLS arrived well before the rest. Fed as two
 * reads, each request in it gets its own arrival. 0 if they all came together. */
uint32_t tl_timeline_early_bytes(const struct tl_timeline *timeline,
                                 const struct tl_tls_event *read);

/* Whether any response has been written and is waiting for its ACK. */
bool tl_timeline_awaits_acks(struct tl_timeline *timeline);

/* Hands on the requests that have been answered, and counts the rest. */
void tl_timeline_finish(struct tl_timeline *timeline);

struct tl_counts *tl_timeline_counts(struct tl_timeline *timeline);
