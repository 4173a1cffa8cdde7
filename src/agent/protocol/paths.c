#include "agent/protocol/paths.h"

#include "base/hex.h"

/* Nothing shorter holds enough to be a secret. */
#define LEAST_TOKEN_LEN 16
#define UUID_LEN 36

enum character {
    OTHER,
    LOWER,
    UPPER,
    DIGIT
};

bool tl_segment_is_wild(struct tl_str segment)
{
    return tl_str_is(segment, "*") ||
           (segment.len > 2 && segment.data[0] == '{' && segment.data[segment.len - 1] == '}');
}

bool tl_path_matches(struct tl_str path, struct tl_str pattern)
{
    if (path.len == 0)
        return false;
    while (path.len > 0 && pattern.len > 0 && !tl_str_is(pattern, "**")) {
        struct tl_str segment = tl_str_split(&path, '/');
        struct tl_str wanted = tl_str_split(&pattern, '/');

        if (tl_segment_is_wild(wanted) ? segment.len == 0 : !tl_str_equal(segment, wanted))
            return false;
    }
    return tl_str_is(pattern, "**") || (path.len == 0 && pattern.len == 0);
}

static enum character kind_of(char c)
{
    if (c >= 'a' && c <= 'z')
        return LOWER;
    if (c >= 'A' && c <= 'Z')
        return UPPER;
    return c >= '0' && c <= '9' ? DIGIT : OTHER;
}

/* The length of the at sign that begins the text, plain or escaped once or twice, or 0. */
static size_t at_sign_len(struct tl_str text)
{
    static const struct tl_str forms[] = {TL_STR_INIT("@"), TL_STR_INIT("%40"),
                                          TL_STR_INIT("%2540")};

    for (size_t i = 0; (text.data[0] == '@' || text.data[0] == '%') && i < TL_COUNT(forms); i++) {
        if (tl_str_starts_with(text, forms[i]))
            return forms[i].len;
    }
    return 0;
}

/* Not what follows the sign in "logo@2x.png" or "react@18.2.0". */
static bool begins_with_domain(struct tl_str text)
{
    struct tl_str first = tl_str_split(&text, '.');
    bool is_scale = first.len == 2 && kind_of(first.data[0]) == DIGIT && first.data[1] == 'x';

    while (!is_scale && text.len > 0) {
        struct tl_str label = tl_str_split(&text, '.');

        if (label.len >= 2 && (kind_of(label.data[0]) == LOWER || kind_of(label.data[0]) == UPPER))
            return true;
    }
    return false;
}

static bool is_email(struct tl_str segment)
{
    for (tl_str_take(&segment, segment.len > 0); segment.len > 0; tl_str_take(&segment, 1)) {
        size_t len = at_sign_len(segment);

        if (len && begins_with_domain((struct tl_str){segment.data + len, segment.len - len}))
            return true;
    }
    return false;
}

static bool holds_uuid(struct tl_str text)
{
    for (; text.len >= UUID_LEN; tl_str_take(&text, 1)) {
        size_t i = 0;

        while (i < UUID_LEN &&
               (i == 8 || i == 13 || i == 18 || i == 23 ? text.data[i] == '-'
                                                        : tl_hex_digit(text.data[i]) >= 0))
            i++;
        if (i == UUID_LEN)
            return true;
    }
    return false;
}

/* Words, slugs and camelCase keep to one kind of character for a while. Random text does not. */
static bool is_token(struct tl_str text)
{
    enum character previous = OTHER;
    size_t changes = 0, run_len = 0, run_digits = 0;

    if (text.len < LEAST_TOKEN_LEN)
        return false;
    for (size_t i = 0; i < text.len; i++) {
        enum character kind = kind_of(text.data[i]);

        /* An escape stands for one character, as in any path that is not in ASCII. */
        if (text.data[i] == '%')
            i += 2;
        changes += kind != previous && kind != OTHER && previous != OTHER &&
                   !(previous == UPPER && kind == LOWER);
        run_len = kind == OTHER ? 0 : run_len + 1;
        run_digits = kind == OTHER ? 0 : run_digits + (kind == DIGIT);
        if ((run_len >= LEAST_TOKEN_LEN && run_digits >= 2) || run_len >= 3 * LEAST_TOKEN_LEN)
            return true;
        previous = kind;
    }
    return changes >= text.len / 4 || holds_uuid(text);
}

static struct tl_str mask_segment(struct tl_str segment)
{
    struct tl_str parameters = segment;

    segment = tl_str_split(&parameters, ';');
    if (is_email(segment))
        return TL_STR("{email}");
    for (struct tl_str parts = segment; parts.len >= LEAST_TOKEN_LEN;) {
        if (is_token(tl_str_split(&parts, '.')))
            return TL_STR("{token}");
    }
    return segment;
}

bool tl_path_mask(struct tl_str path, struct tl_buf *out)
{
    const char *unwritten = path.data;
    bool changed = false;

    for (struct tl_str rest = path; rest.len > 0;) {
        struct tl_str segment = tl_str_split(&rest, '/');
        struct tl_str masked = mask_segment(segment);

        if (masked.data == segment.data && masked.len == segment.len)
            continue;
        tl_buf_add(out, unwritten, (size_t)(segment.data - unwritten));
        tl_buf_add_str(out, masked);
        unwritten = segment.data + segment.len;
        changed = true;
    }
    if (changed)
        tl_buf_add(out, unwritten, (size_t)(path.data + path.len - unwritten));
    return changed;
}
