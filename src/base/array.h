/* Growth for any structure with the members `items`, `count` and `capacity`. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Makes room for `needed` items in all. Returns false, changing nothing, if memory runs out. */
#define tl_array_reserve(array, needed)                                                            \
    ((needed) <= (array)->capacity ||                                                              \
     tl_array_grow(&(array)->items, &(array)->capacity, (needed), sizeof *(array)->items))

/* Removes `removed` items, starting at `index`. */
#define tl_array_remove(array, index, removed)                                                     \
    tl_array_close_up((array)->items, &(array)->count, (index), (removed), sizeof *(array)->items)

bool tl_array_grow(void *items_address, size_t *capacity, size_t needed, size_t item_size);
void tl_array_close_up(void *items, size_t *count, size_t index, size_t removed, size_t item_size);
