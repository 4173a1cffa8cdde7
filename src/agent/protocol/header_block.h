/* Decodes one direction's HPACK header blocks with nghttp2, keeping only what is wanted.
 *
 * Where the connection's past is unknown, the table starts out full of placeholders. Entries that
 * arrive later push them along just as they do the real ones, so every reference gives either
 * the right header or a placeholder, and never a wrong one. */
#pragma once

#include "agent/protocol/head.h"
#include "agent/protocol/input.h"

/* Zeroed, it is at the start of a connection. */
struct tl_header_block {
    struct nghttp2_hd_inflater *inflater;
    bool table_unknown;

    /* Of the latest block. */
    size_t decoded_bytes;
    bool is_partial;
    uint16_t status;     /* or 0 */
    int16_t grpc_status; /* or -1 */
};

void tl_header_block_free(struct tl_header_block *block);

/* These two return false if the decoder is of no further use. `head` may be NULL. */
bool tl_header_block_begin(struct tl_header_block *block);
bool tl_header_block_decode(struct tl_header_block *block, struct tl_str fragment, bool is_last,
                            bool is_stand_in, struct tl_head *head);

/* Encodes what was kept of the latest block, as literals that leave the table alone. */
void tl_header_block_encode(const struct tl_header_block *block, const struct tl_head *head,
                            struct tl_buf *out);
