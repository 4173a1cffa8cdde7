/* The JSON documents of a file, whether each takes one line or many.
 *
 * The file is first cut into records at the lines where a document must begin, so damage costs
 * the rest of one record and no more. */
#pragma once

#include <jansson.h>

#include "formats/source.h"

/* Set `source` and zero the rest to begin. */
struct tl_json_records {
    struct tl_source *source;
    struct tl_str record; /* what is left of the record in hand */
    size_t lines_passed;  /* before `record` */
};

/* The caller owns the document, which is NULL at the end of the file. Sets source->line.
 * Text that is not JSON is reported as a fault and passed over. */
int tl_json_records_next(struct tl_json_records *records, json_t **document);
