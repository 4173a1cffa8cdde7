/* SPDX-License-Identifier: BSD-2-Clause OR GPL-2.0-only */
/* One number for a connection, the same from its packets as from its socket. */
#pragma once

#include "agent/bpf/kernel.h"

/* Random, so that a client cannot choose colliding flows or work back from one to an address. */
const volatile __u64 flow_seed __weak;

/* IPv4 addresses take their IPv6-mapped form, as they do on a dual-stack socket. */
struct endpoints {
    struct in6_addr server;
    struct in6_addr client;
    __be16 server_port;
    __be16 client_port;
    __u32 netns;
} __attribute__((aligned(8)));

static __always_inline struct in6_addr map_ipv4(__be32 address)
{
    return (struct in6_addr){.s6_addr32 = {0, 0, bpf_htonl(0xffff), address}};
}

static __always_inline bool is_mapped_ipv4(const struct in6_addr *address)
{
    return !address->s6_addr32[0] && !address->s6_addr32[1] &&
           address->s6_addr32[2] == bpf_htonl(0xffff);
}

static __always_inline __u64 mix(__u64 hash, __u64 word)
{
    hash ^= word;
    hash = (hash ^ (hash >> 30)) * 0xbf58476d1ce4e5b9;
    hash = (hash ^ (hash >> 27)) * 0x94d049bb133111eb;
    return (hash ^ (hash >> 31)) + flow_seed;
}

static __always_inline __u64 flow_of(const struct endpoints *ends)
{
    __u64 words[sizeof *ends / 8];
    __u64 hash = flow_seed;

    __builtin_memcpy(words, ends, sizeof words);
    for (size_t i = 0; i < sizeof words / 8; i++)
        hash = mix(hash, words[i]);
    return hash;
}

static __always_inline void read_endpoints(const struct sock *sk, struct endpoints *ends)
{
    if (BPF_CORE_READ(sk, __sk_common.skc_family) == AF_INET6 &&
        bpf_core_field_exists(sk->__sk_common.skc_v6_daddr)) {
        BPF_CORE_READ_INTO(&ends->server, sk, __sk_common.skc_v6_rcv_saddr);
        BPF_CORE_READ_INTO(&ends->client, sk, __sk_common.skc_v6_daddr);
    } else {
        ends->server = map_ipv4(BPF_CORE_READ(sk, __sk_common.skc_rcv_saddr));
        ends->client = map_ipv4(BPF_CORE_READ(sk, __sk_common.skc_daddr));
    }
    ends->server_port = BPF_CORE_READ((const struct inet_sock *)sk, inet_sport);
    ends->client_port = BPF_CORE_READ(sk, __sk_common.skc_dport);
    ends->netns = BPF_CORE_READ(sk, __sk_common.skc_net.net, ns.inum);
}

static __always_inline __u64 flow_of_socket(const struct sock *sk)
{
    struct endpoints ends;

    read_endpoints(sk, &ends);
    return flow_of(&ends);
}
