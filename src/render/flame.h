/* Budgets as an SVG flame graph: all, then method and path, then group, then phase. */
#pragma once

#include "base/buf.h"
#include "trace/requests.h"

/* There must be at least one request. The picture needs no other file and no script, and its
 * size is bounded: the paths that took the least time share one frame. */
void tl_render_flame(struct tl_buf *out, const struct tl_requests *requests);
