#include "base/array.h"

#include <stdlib.h>
#include <string.h>

bool tl_array_grow(void *items_address, size_t *capacity, size_t needed, size_t item_size)
{
    size_t wanted = needed > 2 * *capacity ? needed : 2 * *capacity;
    void *items;

    memcpy(&items, items_address, sizeof items);
    items = reallocarray(items, wanted, item_size);
    if (!items)
        return false;
    memcpy(items_address, &items, sizeof items);
    *capacity = wanted;
    return true;
}

void tl_array_close_up(void *items, size_t *count, size_t index, size_t removed, size_t item_size)
{
    if (removed == 0)
        return;

    char *hole = (char *)items + index * item_size;

    *count -= removed;
    memmove(hole, hole + removed * item_size, (*count - index) * item_size);
}
