/* One event's plaintext as a parser consumes it, and what a recording keeps in its place.
 *
 * The plaintext itself is never recorded. Parsers write a stand-in that parses to the same
 * result: framing as it was, heads encoded afresh from the fields that were kept, and blanks. */
#pragma once

#include "base/buf.h"

struct tl_input {
    struct tl_str rest;
    uint64_t uncopied; /* bytes that follow, which the probes did not copy */
    bool is_stand_in;  /* this is a replay */

    struct tl_buf *stand_in; /* NULL unless recording */
    uint64_t blanks;         /* owed to it. Those at the very end are stored as uncopied. */
};

static inline uint64_t tl_input_left(const struct tl_input *input)
{
    return input->rest.len + input->uncopied;
}

/* Passes over up to `most` bytes, copied or not, and returns how many. */
static inline uint64_t tl_input_skip(struct tl_input *input, uint64_t most)
{
    uint64_t copied = input->rest.len < most ? input->rest.len : most;
    uint64_t uncopied = input->uncopied < most - copied ? input->uncopied : most - copied;

    tl_str_take(&input->rest, copied);
    input->uncopied -= uncopied;
    input->blanks += copied + uncopied;
    return copied + uncopied;
}

/* Where to append to the stand-in, or NULL. */
static inline struct tl_buf *tl_input_stand_in(struct tl_input *input)
{
    struct tl_buf *out = input->stand_in;

    if (out && input->blanks > 0 && tl_buf_reserve(out, input->blanks)) {
        memset(out->data + out->len, 'x', input->blanks);
        out->len += input->blanks;
    }
    input->blanks = 0;
    return out;
}

static inline void tl_input_keep(struct tl_input *input, struct tl_str bytes)
{
    if (input->stand_in && bytes.len > 0)
        tl_buf_add_str(tl_input_stand_in(input), bytes);
}

/* The input must not be empty. */
static inline char tl_input_take(struct tl_input *input)
{
    return tl_str_take(&input->rest, 1).data[0];
}
