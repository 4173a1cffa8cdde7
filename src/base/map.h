/* A hash table from 64-bit keys to pointers other than NULL. A zeroed one is empty. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct tl_map {
    struct tl_map_slot *slots;
    size_t capacity;
    size_t count;
};

/* Leaves the values alone. */
void tl_map_free(struct tl_map *map);

void *tl_map_get(const struct tl_map *map, uint64_t key);

/* Adds or replaces. Returns 0 or -ENOMEM. */
int tl_map_put(struct tl_map *map, uint64_t key, void *value);

void tl_map_remove(struct tl_map *map, uint64_t key);

/* Calls keep() once for each value, and removes those for which it returns false.
 * keep() may free the value that it rejects, but must not use the map. */
void tl_map_filter(struct tl_map *map, bool (*keep)(void *value, void *context), void *context);
