/* When each stretch of a TCP stream passed. Positions are sequence numbers widened to 64 bits. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* The position nearest to `reference` that has this sequence number. */
static inline int64_t tl_widen(int64_t reference, uint32_t seq)
{
    return reference + (int32_t)(seq - (uint32_t)reference);
}

/* Covers the bytes from the previous mark's end to its own. Times of 0 mean "not seen". */
struct tl_mark {
    int64_t end;
    int64_t first_ns;
    int64_t last_ns;
};

/* In stream order. Past a fixed number, the two marks nearest in time become one. */
struct tl_marks {
    struct tl_mark *items;
    size_t count;
    size_t capacity;
};

void tl_marks_free(struct tl_marks *marks);
void tl_marks_add(struct tl_marks *marks, struct tl_mark mark);

/* The mark that covers a byte, or an unseen one if the stream has not got that far. */
struct tl_mark tl_marks_find(const struct tl_marks *marks, int64_t position);

/* Drops the marks that cover only bytes before a position. */
void tl_marks_forget(struct tl_marks *marks, int64_t position);
