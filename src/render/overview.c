#include "render/overview.h"

#include "base/duration.h"
#include "render/labels.h"
#include "trace/cause.h"

#define TIME_COLUMNS 9
#define COUNT_COLUMNS 9
#define TRACE_ID_COLUMNS (2 * sizeof(struct tl_trace_id))
#define LEAST_REQUEST_COLUMNS 30

/* A screen narrower than this has only the median and the 99th percentile. */
#define FULL_TABLE_WIDTH 72

static void add_title(struct tl_screen *screen, const char *title)
{
    tl_screen_printf(screen, TL_STYLE_BOLD, "%s", title);
    tl_screen_end_line(screen);
}

/* A percentage, then a bar in what is left of the line. */
static void add_share(struct tl_screen *screen, const char *style, double share)
{
    static const char *const eighths[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};

    tl_screen_move(screen, screen->column + 2);
    tl_label_share(screen, share);
    if (screen->column + 2 >= screen->width)
        return;
    tl_screen_move(screen, screen->column + 1);

    size_t len = (size_t)tl_max((int64_t)(share * 8 * (double)(screen->width - screen->column)), 1);

    tl_screen_repeat(screen, style, "█", len / 8);
    tl_screen_repeat(screen, style, eighths[len % 8], 1);
}

static void add_cells(struct tl_screen *screen, const char *style, const char *const cells[5])
{
    bool full = screen->width >= FULL_TABLE_WIDTH;

    for (size_t i = 0; i < 5; i++) {
        if (full || i % 2 == 1)
            tl_screen_printf(screen, style, "%*s", TIME_COLUMNS, cells[i]);
    }
}

static void add_spread(struct tl_screen *screen, const char *name, const char *name_style,
                       const char *style, const struct tl_spread *spread)
{
    char count[24];

    snprintf(count, sizeof count, "%.0f", spread->count);
    tl_screen_move(screen, TL_SCREEN_INDENT);
    tl_screen_printf(screen, name_style, "%-*s", TL_NAME_COLUMNS, name);
    add_cells(screen, style,
              (const char *[]){count, tl_duration(spread->p50_ns).text,
                               tl_duration(spread->p90_ns).text, tl_duration(spread->p99_ns).text,
                               tl_duration(spread->max_ns).text});
}

static void add_group_of_phases(struct tl_screen *screen, const struct tl_summary *summary,
                                enum tl_group group)
{
    for (enum tl_phase phase = 0; phase < TL_PHASE_COUNT; phase++) {
        const struct tl_spread *spread = &summary->phases[phase];

        if (tl_phases[phase].group != group || spread->count == 0)
            continue;
        add_spread(screen, tl_phases[phase].name, tl_phase_style(phase), TL_STYLE_PLAIN, spread);
        if (screen->width >= FULL_TABLE_WIDTH)
            add_share(screen, tl_phase_style(phase), spread->sum_ns / summary->total.sum_ns);
        tl_screen_end_line(screen);
    }
}

static void add_percentiles(struct tl_screen *screen, const struct tl_summary *summary)
{
    tl_screen_printf(screen, TL_STYLE_BOLD, "%.0f requests", summary->total.count);
    if (summary->sampled)
        tl_screen_printf(screen, TL_STYLE_DIM, ", estimated from %zu", summary->sampled);
    tl_screen_end_line(screen);
    tl_screen_move(screen, TL_SCREEN_INDENT);
    tl_screen_printf(screen, TL_STYLE_DIM, "%-*s", TL_NAME_COLUMNS, "phase");
    add_cells(screen, TL_STYLE_DIM, (const char *[]){"requests", "p50", "p90", "p99", "max"});
    if (screen->width >= FULL_TABLE_WIDTH)
        tl_screen_printf(screen, TL_STYLE_DIM, "  share");
    tl_screen_end_line(screen);

    for (enum tl_group group = 0; group < TL_GROUP_COUNT; group++)
        add_group_of_phases(screen, summary, group);
    add_spread(screen, "total", TL_STYLE_BOLD, TL_STYLE_BOLD, &summary->total);
    tl_screen_end_paragraph(screen);
}

/* The colour of the phases that a cause is scored from. */
static const char *cause_style(enum tl_cause cause)
{
    for (enum tl_phase phase = TL_PHASE_COUNT; phase-- > 0;) {
        if (tl_phases[phase].cause == cause)
            return tl_phase_style(phase);
    }
    return tl_palette[TL_GROUP_NETWORK].style;
}

static void add_causes(struct tl_screen *screen, const struct tl_summary *summary)
{
    double left[TL_CAUSE_COUNT];

    memcpy(left, summary->causes, sizeof left);
    add_title(screen, "Causes");
    for (;;) {
        enum tl_cause most = 0;

        for (enum tl_cause cause = 0; cause < TL_CAUSE_COUNT; cause++)
            most = left[cause] > left[most] ? cause : most;
        if (left[most] == 0)
            break;
        tl_screen_move(screen, TL_SCREEN_INDENT);
        tl_screen_printf(screen, cause_style(most), "%-*s", TL_NAME_COLUMNS, tl_cause_names[most]);
        tl_screen_printf(screen, TL_STYLE_PLAIN, "%*.0f", COUNT_COLUMNS, left[most]);
        add_share(screen, cause_style(most), left[most] / summary->total.count);
        tl_screen_end_line(screen);
        left[most] = 0;
    }
    tl_screen_end_paragraph(screen);
}

static void add_gaps(struct tl_screen *screen, const struct tl_summary *summary)
{
    add_title(screen, "Gaps");
    for (enum tl_gap gap = 0; gap < TL_GAP_COUNT; gap++) {
        char text[TL_SCREEN_MAX_WIDTH];

        if (summary->gaps[gap] == 0)
            continue;
        snprintf(text, sizeof text, "%s, in %.0f of %.0f", tl_gaps[gap].text, summary->gaps[gap],
                 summary->total.count);
        tl_screen_wrap(screen, TL_STYLE_PLAIN, tl_str_of(text), TL_SCREEN_INDENT);
        tl_screen_end_line(screen);
    }
    tl_screen_end_paragraph(screen);
}

/* The id is there to be copied, so where a line is too short it is moved and never cut. */
static void add_slow_request(struct tl_screen *screen, const struct tl_request *request)
{
    enum tl_cause cause = tl_budget_verdict(&request->budget).cause;

    tl_screen_printf(screen, TL_STYLE_BOLD, "%*s  ", TIME_COLUMNS,
                     tl_duration(tl_request_total_ns(request)).text);
    tl_screen_printf(screen, cause_style(cause), "%s", tl_cause_names[cause]);
    if (screen->width >= TIME_COLUMNS + 2 + TL_NAME_COLUMNS + TRACE_ID_COLUMNS)
        tl_screen_move(screen, TIME_COLUMNS + 1 + TL_NAME_COLUMNS);
    tl_screen_flow(screen, TRACE_ID_COLUMNS, 1, 2 * TL_SCREEN_INDENT);
    tl_label_id(screen, TL_STYLE_DIM, request->trace_id.bytes, sizeof request->trace_id);
    tl_screen_flow(screen, LEAST_REQUEST_COLUMNS, 2, 2 * TL_SCREEN_INDENT);
    tl_label_request(screen, TL_STYLE_PLAIN, request, screen->width - screen->column);
    tl_screen_end_line(screen);
}

static void add_slowest(struct tl_screen *screen, const struct tl_summary *summary)
{
    add_title(screen, "Slowest");
    for (size_t i = 0; i < summary->slowest_count; i++)
        add_slow_request(screen, summary->slowest[i]);
    tl_screen_end_paragraph(screen);
}

void tl_render_overview(struct tl_screen *screen, const struct tl_summary *summary)
{
    add_percentiles(screen, summary);
    add_causes(screen, summary);
    add_gaps(screen, summary);
    add_slowest(screen, summary);
    tl_screen_wrap(screen, TL_STYLE_DIM,
                   TL_STR("To see one as a waterfall, add --trace and its id."), 0);
    tl_screen_end_line(screen);
}
