#include "formats/otlp_json_values.h"

#include <stdlib.h>

#include "base/hex.h"

/* Below this, a double holds every whole number exactly. */
#define EXACT_LIMIT 0x1p53

static void note_fault(struct tl_decoder *decoder, const char *key, const char *expected)
{
    if (!decoder->bad_field) {
        decoder->bad_field = key;
        decoder->expected = expected;
    }
}

static const json_t *field(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);

    return json_is_null(value) ? NULL : value;
}

/* Empty for anything but a string. */
static struct tl_str text_of(const json_t *value)
{
    if (!json_is_string(value))
        return TL_STR("");
    return (struct tl_str){json_string_value(value), json_string_length(value)};
}

struct tl_str tl_decode_string(struct tl_decoder *decoder, const json_t *object, const char *key)
{
    const json_t *value = field(object, key);

    if (value && !json_is_string(value))
        note_fault(decoder, key, "a string");
    return text_of(value);
}

static bool to_int(const json_t *value, int64_t *out)
{
    if (json_is_integer(value)) {
        *out = json_integer_value(value);
        return true;
    }
    if (json_is_real(value)) {
        double real = json_real_value(value);

        *out = real > -EXACT_LIMIT && real < EXACT_LIMIT ? (int64_t)real : 0;
        return (double)*out == real;
    }
    return tl_str_to_int(text_of(value), out);
}

int64_t tl_decode_int(struct tl_decoder *decoder, const json_t *object, const char *key)
{
    const json_t *value = field(object, key);
    int64_t number = 0;

    if (value && !to_int(value, &number))
        note_fault(decoder, key, "a 64-bit integer written out in digits");
    return number;
}

unsigned tl_decode_enum(struct tl_decoder *decoder, const json_t *object, const char *key,
                        const char *const *names)
{
    const json_t *value = field(object, key);
    int64_t number = 0;
    bool numeric = !value || to_int(value, &number);

    for (unsigned i = 0; names[i]; i++) {
        if (numeric ? number == i : tl_str_is(text_of(value), names[i]))
            return i;
    }
    if (!numeric)
        note_fault(decoder, key, "a number or a known name");
    return 0;
}

void tl_decode_id(struct tl_decoder *decoder, const json_t *object, const char *key, uint8_t *bytes,
                  size_t len)
{
    if (!tl_hex_decode(text_of(field(object, key)), bytes, len))
        note_fault(decoder, key,
                   len == sizeof(struct tl_trace_id) ? "32 hex digits" : "16 hex digits");
}

const json_t *tl_decode_list(struct tl_decoder *decoder, const json_t *object, const char *key)
{
    const json_t *list = field(object, key);
    bool sound = !list || json_is_array(list);

    for (size_t i = 0; i < json_array_size(list); i++)
        sound = sound && json_is_object(json_array_get(list, i));
    if (!sound)
        note_fault(decoder, key, "a list of objects");
    return list;
}

/* A string here may also be "NaN", "Infinity" or "-Infinity", all of which strtod() reads. */
static double decode_double(struct tl_decoder *decoder, const json_t *object, const char *key)
{
    const json_t *value = field(object, key);
    struct tl_str text = text_of(value);
    char *end;

    if (json_is_number(value))
        return json_number_value(value);

    double real = strtod(text.data, &end);

    if (text.len == 0 || end != text.data + text.len)
        note_fault(decoder, key, "a number");
    return real;
}

static bool decode_bool(struct tl_decoder *decoder, const json_t *object, const char *key)
{
    const json_t *value = field(object, key);

    if (!json_is_boolean(value))
        note_fault(decoder, key, "true or false");
    return json_is_true(value);
}

static bool decode_value(struct tl_decoder *decoder, const json_t *value, struct tl_attribute *out)
{
    if (field(value, "stringValue")) {
        out->type = TL_VALUE_STRING;
        out->string = tl_decode_string(decoder, value, "stringValue");
    } else if (field(value, "intValue")) {
        out->type = TL_VALUE_INT;
        out->integer = tl_decode_int(decoder, value, "intValue");
    } else if (field(value, "doubleValue")) {
        out->type = TL_VALUE_DOUBLE;
        out->real = decode_double(decoder, value, "doubleValue");
    } else if (field(value, "boolValue")) {
        out->type = TL_VALUE_BOOL;
        out->boolean = decode_bool(decoder, value, "boolValue");
    } else {
        return false;
    }
    return true;
}

struct tl_attributes tl_decode_attributes(struct tl_decoder *decoder, const json_t *object)
{
    const json_t *list = tl_decode_list(decoder, object, "attributes");
    struct tl_attributes out = {.capacity = json_array_size(list)};

    out.items = tl_arena_alloc(&decoder->arena, out.capacity, sizeof *out.items);
    if (!out.items) {
        decoder->out_of_memory = true;
        return (struct tl_attributes){0};
    }
    for (size_t i = 0; i < out.capacity; i++) {
        const json_t *pair = json_array_get(list, i);
        struct tl_attribute *attribute = &out.items[out.count];

        attribute->key = tl_decode_string(decoder, pair, "key");
        out.count += decode_value(decoder, field(pair, "value"), attribute);
    }
    return out;
}
