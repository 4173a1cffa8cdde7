/* The agent's own counts, served to Prometheus at /metrics.
 *
 * It has no thread and never waits. Whatever its clients do, they hold a few small buffers
 * for a few seconds. */
#pragma once

#include "agent/timeline/counts.h"
#include "agent/values.h"

struct tl_metrics;

/* Binds the socket. `name` is the address in messages. Logs any failure. */
int tl_metrics_open(const union tl_address *address, const char *name, struct tl_metrics **out);
void tl_metrics_free(struct tl_metrics *metrics);

/* Accepts, answers and times out whatever is due. Call it many times a second. */
void tl_metrics_serve(struct tl_metrics *metrics, const struct tl_counts *counts);
