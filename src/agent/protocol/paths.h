/* Paths, segment by segment. */
#pragma once

#include "base/buf.h"

/* Whether a pattern's segment is `*` or `{name}`. */
bool tl_segment_is_wild(struct tl_str segment);

/* A wild segment matches any one that is not empty, and a final `**` matches the rest. */
bool tl_path_matches(struct tl_str path, struct tl_str pattern);

/* If any segment looks like an e-mail address or a token, or has parameters after a semicolon,
 * writes the path without them and returns true. */
bool tl_path_mask(struct tl_str path, struct tl_buf *out);
