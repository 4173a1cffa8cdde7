#include "otlp/traceparent.h"

#include "base/hex.h"

#define FORBIDDEN_VERSION 0xff
#define VERSION_0_LEN (sizeof "00-0123456789abcdef0123456789abcdef-0123456789abcdef-01" - 1)

static bool take_field(struct tl_str *rest, uint8_t *bytes, size_t len)
{
    struct tl_str field = tl_str_split(rest, '-');

    for (size_t i = 0; i < field.len; i++) {
        if (field.data[i] >= 'A' && field.data[i] <= 'F')
            return false;
    }
    return tl_hex_decode(field, bytes, len);
}

bool tl_traceparent_parse(struct tl_str value, struct tl_traceparent *out)
{
    struct tl_str rest = tl_str_trim(value);
    size_t len = rest.len;
    struct tl_traceparent parsed;
    uint8_t version;

    if (!take_field(&rest, &version, 1) ||
        !take_field(&rest, parsed.trace_id.bytes, sizeof parsed.trace_id) ||
        !take_field(&rest, parsed.parent_id.bytes, sizeof parsed.parent_id) ||
        !take_field(&rest, &parsed.flags, 1))
        return false;
    if (version == FORBIDDEN_VERSION || (version == 0 && len != VERSION_0_LEN))
        return false;
    if (!tl_trace_id_is_set(&parsed.trace_id) || !tl_span_id_is_set(&parsed.parent_id))
        return false;

    *out = parsed;
    return true;
}
