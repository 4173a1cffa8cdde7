/* The files named on a command line. */
#pragma once

#include "formats/reader.h"

/* "-" is stdin. A file that fails is logged and does not stop the rest.
 * Returns 0 if every one was read in full. */
int tl_read_files(char *const *paths, size_t count, const struct tl_span_sink *sink);
