#include "base/random.h"

#include <string.h>

void tl_random_id(struct tl_random *random, uint8_t *id, size_t len)
{
    for (size_t at = 0; at < len;) {
        uint64_t word = tl_random_next(random);

        if (word != 0) {
            memcpy(id + at, &word, sizeof word);
            at += sizeof word;
        }
    }
}
