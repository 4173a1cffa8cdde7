#include "render/labels.h"

#include <inttypes.h>

#define METHOD_COLUMNS 10
#define FIRST_ERROR_STATUS 500

void tl_label_request(struct tl_screen *screen, const char *style, const struct tl_request *request,
                      size_t room)
{
    size_t end = screen->column + room;
    char status[24] = "no status";
    struct tl_str error = request->error;

    if (request->status > 0)
        snprintf(status, sizeof status, "%" PRId64, request->status);

    /* OpenTelemetry's conventions repeat a failing status as the error's type. */
    if (tl_str_is(error, status))
        error.len = 0;

    size_t error_room = tl_min_size(error.len, room / 4);
    size_t outcome_room = 2 + strlen(status) + (error.len > 0 ? 2 + error_room : 0);
    bool failed = request->error.len > 0 || request->status >= FIRST_ERROR_STATUS;

    tl_screen_fit(screen, style, request->method, METHOD_COLUMNS);
    tl_screen_move(screen, screen->column + 1);
    tl_screen_fit(screen, style, request->path,
                  end - tl_min_size(end - 1, screen->column + outcome_room));
    tl_screen_move(screen, screen->column + 2);
    tl_screen_printf(screen, failed ? TL_STYLE_ALERT : TL_STYLE_PLAIN, "%s%s", status,
                     error.len > 0 ? ", " : "");
    tl_screen_fit(screen, TL_STYLE_ALERT, error, error_room);
}

void tl_label_id(struct tl_screen *screen, const char *style, const uint8_t *bytes, size_t len)
{
    for (size_t i = 0; i < len; i++)
        tl_screen_printf(screen, style, "%02x", bytes[i]);
}

void tl_label_share(struct tl_screen *screen, double share)
{
    if (share > 0 && share < 0.01)
        tl_screen_printf(screen, TL_STYLE_DIM, " <1%%");
    else if (share > 0.99 && share < 1)
        tl_screen_printf(screen, TL_STYLE_DIM, ">99%%");
    else
        tl_screen_printf(screen, TL_STYLE_DIM, "%3.0f%%", 100 * share);
}
