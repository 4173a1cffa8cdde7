/* The span model. A span borrows its strings, its attributes and its origin. */
#pragma once

#include <assert.h>
#include <stdint.h>

#include "base/str.h"

/* All zeros means "none". */
struct tl_trace_id {
    uint8_t bytes[16];
};

struct tl_span_id {
    uint8_t bytes[8];
};

/* Numbered as in OTLP. */
enum tl_span_kind {
    TL_KIND_UNSPECIFIED,
    TL_KIND_INTERNAL,
    TL_KIND_SERVER,
    TL_KIND_CLIENT,
    TL_KIND_PRODUCER,
    TL_KIND_CONSUMER,
};

enum tl_status_code {
    TL_STATUS_UNSET,
    TL_STATUS_OK,
    TL_STATUS_ERROR,
};

enum tl_value_type {
    TL_VALUE_STRING,
    TL_VALUE_INT,
    TL_VALUE_DOUBLE,
    TL_VALUE_BOOL,
};

struct tl_attribute {
    struct tl_str key;
    enum tl_value_type type;
    union {
        struct tl_str string;
        int64_t integer;
        double real;
        bool boolean;
    };
};

struct tl_attributes {
    struct tl_attribute *items;
    size_t count;
    size_t capacity;
};

/* What made a span: OTLP's resource and instrumentation scope. */
struct tl_origin {
    struct tl_attributes resource;
    struct tl_str scope_name;
    struct tl_str scope_version;
};

struct tl_otlp_span {
    const struct tl_origin *origin;
    struct tl_trace_id trace_id;
    struct tl_span_id span_id;
    struct tl_span_id parent_id;
    struct tl_str trace_state;
    uint32_t flags; /* the W3C trace flags, and TL_FLAGS_REMOTE_PARENT */
    struct tl_str name;
    enum tl_span_kind kind;
    enum tl_status_code status;
    int64_t start_ns; /* since the Unix epoch */
    int64_t end_ns;
    struct tl_attributes attributes;
};

#define TL_FLAGS_SAMPLED 0x01u
#define TL_FLAGS_REMOTE_PARENT 0x300u

bool tl_trace_id_is_set(const struct tl_trace_id *id);
bool tl_span_id_is_set(const struct tl_span_id *id);

/* The list must have room. These are inline so that a literal key's length costs nothing. */
static inline struct tl_attribute *tl_attributes_add(struct tl_attributes *list, const char *key,
                                                     enum tl_value_type type)
{
    assert(list->count < list->capacity);

    struct tl_attribute *added = &list->items[list->count++];

    added->key = tl_str_of(key);
    added->type = type;
    return added;
}

/* An empty string is left out. */
static inline void tl_attributes_add_string(struct tl_attributes *list, const char *key,
                                            struct tl_str value)
{
    if (value.len > 0)
        tl_attributes_add(list, key, TL_VALUE_STRING)->string = value;
}

static inline void tl_attributes_add_int(struct tl_attributes *list, const char *key, int64_t value)
{
    tl_attributes_add(list, key, TL_VALUE_INT)->integer = value;
}

/* A missing attribute, or one of another type, reads as empty or as the fallback. */
struct tl_str tl_attributes_string(const struct tl_attributes *list, const char *key);
double tl_attributes_double(const struct tl_attributes *list, const char *key, double fallback);
int64_t tl_attributes_int(const struct tl_attributes *list, const char *key, int64_t fallback);
