/* A quick, seeded generator (SplitMix64) for ids and tests. Not for secrets. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct tl_random {
    uint64_t state;
};

/* Spreads every bit of a value over the whole result. Distinct values stay distinct. */
static inline uint64_t tl_mix(uint64_t value)
{
    value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9;
    value = (value ^ (value >> 27)) * 0x94d049bb133111eb;
    return value ^ (value >> 31);
}

static inline uint64_t tl_random_next(struct tl_random *random)
{
    random->state += 0x9e3779b97f4a7c15;
    return tl_mix(random->state);
}

/* Fills an id whose length is a multiple of 8. It is never all zeros. */
void tl_random_id(struct tl_random *random, uint8_t *id, size_t len);
