#include "render/timeline.h"

#include "base/clock.h"
#include "render/labels.h"

#define GLYPH_SLIVER "▏"
#define GLYPH_GUIDE "·"
#define TICK_COLUMNS 10

struct scale {
    size_t cells;
    int64_t total_ns;
    int64_t tick_ns;
};

/* Ticks are 1, 2 or 5 times a power of ten, as close together as their labels allow. */
static struct scale scale_for(const struct tl_screen *screen, const struct tl_request *request)
{
    static const int64_t multiples[] = {1, 2, 5};
    struct scale scale = {screen->width - screen->column, tl_request_total_ns(request), 0};
    int64_t closest_ns = scale.total_ns * TICK_COLUMNS / tl_max((int64_t)scale.cells, TICK_COLUMNS);

    for (int64_t power_ns = TL_US;; power_ns *= 10) {
        for (size_t i = 0; i < TL_COUNT(multiples); i++) {
            scale.tick_ns = multiples[i] * power_ns;
            if (scale.tick_ns >= closest_ns)
                return scale;
        }
    }
}

/* The nearest boundary between cells. */
static size_t cell_at(const struct scale *scale, int64_t ns)
{
    double halves = 2 * (double)scale->cells * (double)ns / (double)scale->total_ns;

    return ((size_t)halves + 1) / 2;
}

void tl_timeline_axis(struct tl_screen *screen, const struct tl_request *request)
{
    struct scale scale = scale_for(screen, request);
    bool in_seconds = scale.tick_ns >= TL_SECOND;
    size_t left = screen->column;

    tl_screen_printf(screen, TL_STYLE_DIM, "0");
    for (int64_t ns = scale.tick_ns; ns < scale.total_ns; ns += scale.tick_ns) {
        size_t column = left + cell_at(&scale, ns);
        char label[24];
        int len = snprintf(label, sizeof label, "%g %s",
                           (double)ns / (double)(in_seconds ? TL_SECOND : TL_MS),
                           in_seconds ? "s" : "ms");

        if (column > screen->column && column + (size_t)len <= screen->width) {
            tl_screen_move(screen, column);
            tl_screen_printf(screen, TL_STYLE_DIM, "%s", label);
        }
    }
}

static void place_piece(const char **glyphs, const struct scale *scale,
                        const struct tl_piece *piece)
{
    size_t from = cell_at(scale, piece->start_ns);
    size_t to = cell_at(scale, piece->end_ns);
    const char **nearest = &glyphs[tl_min_size(from, scale->cells - 1)];

    if (from == to && !*nearest)
        *nearest = piece->loss ? TL_GLYPH_LOSS : GLYPH_SLIVER;
    for (size_t cell = from; cell < to; cell++)
        glyphs[cell] = piece->loss        ? TL_GLYPH_LOSS
                       : piece->estimated ? TL_GLYPH_ESTIMATED
                                          : TL_GLYPH_MEASURED;
}

void tl_timeline_bar(struct tl_screen *screen, const struct tl_request *request,
                     enum tl_phase phase)
{
    const char *glyphs[TL_SCREEN_MAX_WIDTH] = {0};
    bool guides[TL_SCREEN_MAX_WIDTH + 1] = {0};
    struct scale scale = scale_for(screen, request);
    size_t left = screen->column;

    if (scale.cells == 0)
        return;
    for (size_t i = 0; i < request->budget.count; i++) {
        if (request->budget.pieces[i].phase == phase)
            place_piece(glyphs, &scale, &request->budget.pieces[i]);
    }
    for (int64_t ns = 0; ns < scale.total_ns; ns += scale.tick_ns)
        guides[cell_at(&scale, ns)] = true;

    for (size_t cell = 0; cell < scale.cells; cell++) {
        if (glyphs[cell] || guides[cell])
            tl_screen_move(screen, left + cell);
        if (glyphs[cell])
            tl_screen_repeat(screen, tl_phase_style(phase), glyphs[cell], 1);
        else if (guides[cell])
            tl_screen_repeat(screen, TL_STYLE_DIM, GLYPH_GUIDE, 1);
    }
}
