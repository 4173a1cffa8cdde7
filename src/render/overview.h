/* Many requests in the terminal: percentiles, causes, gaps and the slowest few. */
#pragma once

#include "render/screen.h"
#include "trace/summary.h"

void tl_render_overview(struct tl_screen *screen, const struct tl_summary *summary);
