/* The fields of an OTLP/JSON message, by protobuf's rules for JSON.
 *
 * A field that is absent or null has its default, as has every field of a NULL object. A field of
 * the wrong form is noted in the decoder, so a caller decodes freely and checks once at the end.
 * Strings borrow from the document. */
#pragma once

#include <jansson.h>

#include "base/arena.h"
#include "otlp/span.h"

struct tl_decoder {
    struct tl_arena arena; /* holds the lists of attributes */
    const char *bad_field; /* the first one, or NULL */
    const char *expected;  /* what it should have been */
    bool out_of_memory;
};

struct tl_str tl_decode_string(struct tl_decoder *decoder, const json_t *object, const char *key);

/* From a string or a number. A number that a double may have rounded is a fault. */
int64_t tl_decode_int(struct tl_decoder *decoder, const json_t *object, const char *key);

/* From a number, or one of `names`, which ends in NULL. A number from a later release reads as 0.
 */
unsigned tl_decode_enum(struct tl_decoder *decoder, const json_t *object, const char *key,
                        const char *const *names);

/* `len` is that of a trace id or a span id. An id has no default. */
void tl_decode_id(struct tl_decoder *decoder, const json_t *object, const char *key, uint8_t *bytes,
                  size_t len);

/* A list of messages, or NULL. */
const json_t *tl_decode_list(struct tl_decoder *decoder, const json_t *object, const char *key);

/* Arrays, maps and bytes have no place in the span model, and are left out. */
struct tl_attributes tl_decode_attributes(struct tl_decoder *decoder, const json_t *object);
