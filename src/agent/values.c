#include "agent/values.h"

#include <arpa/inet.h>

#include "base/clock.h"
#include "base/macros.h"
#include "base/str.h"

#define LONGEST_DURATION_NS 1e18

bool tl_parse_number(const char *text, uint32_t most, uint32_t *out)
{
    int64_t value;

    if (!tl_str_to_int(tl_str_of(text), &value) || value < 1 || value > most)
        return false;
    *out = (uint32_t)value;
    return true;
}

bool tl_parse_size(const char *text, int64_t *out)
{
    static const char units[] = "KMGkmg";
    struct tl_str digits = tl_str_of(text);
    const char *unit = digits.len ? strchr(units, text[digits.len - 1]) : NULL;
    int shift = unit ? 10 * (1 + (int)(unit - units) % 3) : 0;
    int64_t size;

    digits.len -= unit != NULL;
    if (!tl_str_to_int(digits, &size) || size < 0 || size > INT64_MAX >> shift)
        return false;
    *out = size << shift;
    return true;
}

/* Returns what follows the number, or NULL. strtod() alone would also take a sign, "nan" or hex. */
static const char *read_decimal(const char *text, double *value)
{
    char *end;

    *value = strtod(text, &end);
    return end > text && strchr("0123456789.", text[0]) && !strpbrk(text, "xX") ? end : NULL;
}

bool tl_parse_rate(const char *text, double *out)
{
    double rate;
    const char *rest = read_decimal(text, &rate);

    if (!rest || rest[0] || rate > 1)
        return false;
    *out = rate;
    return true;
}

bool tl_parse_duration(const char *text, int64_t *out)
{
    static const struct {
        const char *name;
        int64_t ns;
    } units[] = {{"ns", 1},        {"us", TL_US},         {"ms", TL_MS},
                 {"s", TL_SECOND}, {"m", 60 * TL_SECOND}, {"h", 3600 * TL_SECOND}};
    double count;
    const char *unit = read_decimal(strcmp(text, "0") == 0 ? "0s" : text, &count);

    for (size_t i = 0; unit && i < TL_COUNT(units); i++) {
        double ns = count * (double)units[i].ns;

        if (strcmp(unit, units[i].name) == 0 && ns <= LONGEST_DURATION_NS) {
            *out = (int64_t)ns;
            return true;
        }
    }
    return false;
}

bool tl_parse_address(const char *text, union tl_address *out)
{
    const char *colon = strrchr(text, ':');
    char host[INET6_ADDRSTRLEN + 2] = "";
    uint32_t port;

    if (!colon || (size_t)(colon - text) >= sizeof host ||
        !tl_parse_number(colon + 1, UINT16_MAX, &port))
        return false;

    size_t len = (size_t)(colon - text);
    union tl_address address = {.v4 = {.sin_family = AF_INET, .sin_port = htons((uint16_t)port)}};

    if (len > 2 && text[0] == '[' && colon[-1] == ']') {
        memcpy(host, text + 1, len - 2);
        address.v6 = (struct sockaddr_in6){AF_INET6, .sin6_port = htons((uint16_t)port)};
        if (inet_pton(AF_INET6, host, &address.v6.sin6_addr) != 1)
            return false;
    } else if (len > 0) {
        memcpy(host, text, len);
        if (inet_pton(AF_INET, strcmp(host, "localhost") == 0 ? "127.0.0.1" : host,
                      &address.v4.sin_addr) != 1)
            return false;
    }
    *out = address;
    return true;
}
