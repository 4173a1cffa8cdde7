/* Open addressing with linear probing, at most half full. */
#include "base/map.h"

#include <errno.h>
#include <stdlib.h>

#include "base/random.h"

#define FIRST_CAPACITY 16

struct tl_map_slot {
    uint64_t key;
    void *value;
};

void tl_map_free(struct tl_map *map)
{
    free(map->slots);
    *map = (struct tl_map){0};
}

static size_t wrap(const struct tl_map *map, size_t index)
{
    return index & (map->capacity - 1);
}

/* The slot that holds the key, or the free one where it would go. */
static size_t find(const struct tl_map *map, uint64_t key)
{
    size_t index = wrap(map, tl_mix(key));

    while (map->slots[index].value && map->slots[index].key != key)
        index = wrap(map, index + 1);
    return index;
}

static int grow(struct tl_map *map)
{
    struct tl_map old = *map;
    size_t capacity = old.capacity ? 2 * old.capacity : FIRST_CAPACITY;
    struct tl_map_slot *slots = calloc(capacity, sizeof *slots);

    if (!slots)
        return -ENOMEM;
    map->slots = slots;
    map->capacity = capacity;
    for (size_t i = 0; i < old.capacity; i++) {
        if (old.slots[i].value)
            slots[find(map, old.slots[i].key)] = old.slots[i];
    }
    free(old.slots);
    return 0;
}

/* Moves later members of the cluster back, so that no search ends early at the hole. */
static void vacate(struct tl_map *map, size_t hole)
{
    for (size_t i = wrap(map, hole + 1); map->slots[i].value; i = wrap(map, i + 1)) {
        size_t home = wrap(map, tl_mix(map->slots[i].key));

        if (wrap(map, i - home) >= wrap(map, i - hole)) {
            map->slots[hole] = map->slots[i];
            hole = i;
        }
    }
    map->slots[hole].value = NULL;
    map->count--;
}

void *tl_map_get(const struct tl_map *map, uint64_t key)
{
    return map->count ? map->slots[find(map, key)].value : NULL;
}

int tl_map_put(struct tl_map *map, uint64_t key, void *value)
{
    if (2 * (map->count + 1) > map->capacity && grow(map) < 0)
        return -ENOMEM;

    struct tl_map_slot *slot = &map->slots[find(map, key)];

    map->count += !slot->value;
    *slot = (struct tl_map_slot){key, value};
    return 0;
}

void tl_map_remove(struct tl_map *map, uint64_t key)
{
    if (tl_map_get(map, key))
        vacate(map, find(map, key));
}

void tl_map_filter(struct tl_map *map, bool (*keep)(void *value, void *context), void *context)
{
    size_t start = 0;

    if (map->count == 0)
        return;

    /* Starting at a free slot, no removal moves a value across the start. */
    while (map->slots[start].value)
        start++;
    for (size_t step = 1; step < map->capacity; step++) {
        size_t index = wrap(map, start + step);

        while (map->slots[index].value && !keep(map->slots[index].value, context))
            vacate(map, index);
    }
}
