#include "agent/timeline/marks.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"

#define MAX_MARKS 64
#define FEW_MARKS 3

void tl_marks_free(struct tl_marks *marks)
{
    free(marks->items);
    *marks = (struct tl_marks){0};
}

static void merge_nearest(struct tl_marks *marks)
{
    struct tl_mark *items = marks->items;
    int64_t least_ns = INT64_MAX;
    size_t best = 0;

    for (size_t i = 0; i + 1 < marks->count; i++) {
        int64_t spread_ns = llabs(items[i + 1].last_ns - items[i].first_ns);

        if (spread_ns < least_ns) {
            least_ns = spread_ns;
            best = i;
        }
    }
    items[best + 1].first_ns = items[best].first_ns;
    tl_array_remove(marks, best, 1);
}

void tl_marks_add(struct tl_marks *marks, struct tl_mark mark)
{
    if (marks->count == MAX_MARKS)
        merge_nearest(marks);
    if (tl_array_reserve(marks, marks->count + 1))
        marks->items[marks->count++] = mark;
}

static size_t count_before(const struct tl_marks *marks, int64_t position)
{
    size_t count = 0;

    while (count < marks->count && marks->items[count].end <= position)
        count++;
    return count;
}

struct tl_mark tl_marks_find(const struct tl_marks *marks, int64_t position)
{
    size_t index = count_before(marks, position);

    return index < marks->count ? marks->items[index] : (struct tl_mark){0};
}

void tl_marks_forget(struct tl_marks *marks, int64_t position)
{
    tl_array_remove(marks, 0, count_before(marks, position));

    /* A handshake or a burst must not set the size of a connection that then idles. */
    if (marks->count < FEW_MARKS && marks->capacity > FEW_MARKS) {
        struct tl_mark *items = malloc(FEW_MARKS * sizeof *items);

        if (!items)
            return;
        memcpy(items, marks->items, marks->count * sizeof *items);
        free(marks->items);
        *marks = (struct tl_marks){items, marks->count, FEW_MARKS};
    }
}
