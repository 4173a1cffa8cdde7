/* The values that flags take. Each returns false, and leaves `out` alone, for any other text. */
#pragma once

#include <netinet/in.h>
#include <stdbool.h>
#include <stdint.h>

/* Zeroed, it is no address. */
union tl_address {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
};

/* A whole number from 1 to `most`. */
bool tl_parse_number(const char *text, uint32_t most, uint32_t *out);

/* Bytes, with an optional K, M or G. */
bool tl_parse_size(const char *text, int64_t *out);

/* A decimal from 0 to 1. */
bool tl_parse_rate(const char *text, double *out);

/* A decimal with a unit, ns, us, ms, s, m or h, in nanoseconds. 0 needs no unit. */
bool tl_parse_duration(const char *text, int64_t *out);

/* IPV4:PORT, [IPV6]:PORT, localhost:PORT, or :PORT for every IPv4 address. */
bool tl_parse_address(const char *text, union tl_address *out);

static inline uint16_t tl_address_port(const union tl_address *address)
{
    return ntohs(address->any.sa_family == AF_INET6 ? address->v6.sin6_port : address->v4.sin_port);
}
