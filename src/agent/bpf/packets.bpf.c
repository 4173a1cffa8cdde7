/* SPDX-License-Identifier: BSD-2-Clause OR GPL-2.0-only */
/* The TCP headers of a target's packets, as they pass tc. No packet is changed or dropped. */
#include <linux/if_ether.h>
#include <linux/ip.h>
#include <linux/ipv6.h>
#include <linux/pkt_cls.h>

#include "agent/bpf/flow.h"
#include "agent/bpf/ring.h"
#include "agent/bpf/target.h"

#define FRAGMENT_BITS 0x3fff

struct tcp_header {
    __be16 source_port;
    __be16 destination_port;
    __be32 seq;
    __be32 ack;
    __u8 words; /* in the upper four bits */
    __u8 flags;
    __be16 window;
    __be16 checksum;
    __be16 urgent;
};

struct packet {
    struct in6_addr source;
    struct in6_addr destination;
    __u32 tcp_at;
    __u32 end; /* before any link-layer padding */
    struct tcp_header tcp;
};

static __always_inline bool read_ipv4(struct __sk_buff *skb, __u32 at, struct packet *packet)
{
    struct iphdr ip;

    if (bpf_skb_load_bytes(skb, at, &ip, sizeof ip) < 0 || ip.protocol != IPPROTO_TCP ||
        ip.frag_off & bpf_htons(FRAGMENT_BITS))
        return false;
    packet->source = map_ipv4(ip.saddr);
    packet->destination = map_ipv4(ip.daddr);
    packet->tcp_at = at + ip.ihl * 4;
    /* An aggregate of more than 64 KB states no length. */
    packet->end = ip.tot_len ? at + bpf_ntohs(ip.tot_len) : skb->len;
    return true;
}

static __always_inline bool read_ipv6(struct __sk_buff *skb, __u32 at, struct packet *packet)
{
    struct ipv6hdr ip;

    if (bpf_skb_load_bytes(skb, at, &ip, sizeof ip) < 0 || ip.nexthdr != IPPROTO_TCP)
        return false;
    packet->source = ip.saddr;
    packet->destination = ip.daddr;
    packet->tcp_at = at + sizeof ip;
    packet->end = ip.payload_len ? packet->tcp_at + bpf_ntohs(ip.payload_len) : skb->len;
    return true;
}

static __always_inline bool read_packet(struct __sk_buff *skb, const struct net_device *device,
                                        struct packet *packet)
{
    unsigned short type = BPF_CORE_READ(device, type);
    __u32 at = type == ARPHRD_ETHER || type == ARPHRD_LOOPBACK ? ETH_HLEN : 0;
    bool is_tcp = (skb->protocol == bpf_htons(ETH_P_IP) && read_ipv4(skb, at, packet)) ||
                  (skb->protocol == bpf_htons(ETH_P_IPV6) && read_ipv6(skb, at, packet));

    return is_tcp && bpf_skb_load_bytes(skb, packet->tcp_at, &packet->tcp, sizeof packet->tcp) == 0;
}

static __always_inline struct bpf_sock *find_listener(struct __sk_buff *skb,
                                                      const struct endpoints *ends)
{
    struct bpf_sock_tuple tuple = {0};

    if (is_mapped_ipv4(&ends->client)) {
        tuple.ipv4.saddr = ends->client.s6_addr32[3];
        tuple.ipv4.daddr = ends->server.s6_addr32[3];
        tuple.ipv4.sport = ends->client_port;
        tuple.ipv4.dport = ends->server_port;
        return bpf_sk_lookup_tcp(skb, &tuple, sizeof tuple.ipv4, BPF_F_CURRENT_NETNS, 0);
    }
    __builtin_memcpy(tuple.ipv6.saddr, &ends->client, sizeof ends->client);
    __builtin_memcpy(tuple.ipv6.daddr, &ends->server, sizeof ends->server);
    tuple.ipv6.sport = ends->client_port;
    tuple.ipv6.dport = ends->server_port;
    return bpf_sk_lookup_tcp(skb, &tuple, sizeof tuple.ipv6, BPF_F_CURRENT_NETNS, 0);
}

static __always_inline bool is_backlog_full(struct __sk_buff *skb, const struct endpoints *ends)
{
    struct bpf_sock *found = find_listener(skb, ends);

    if (!found)
        return false;

    const struct sock *listener = (const struct sock *)bpf_skc_to_tcp_sock(found);
    bool full = listener && found->state == BPF_TCP_LISTEN &&
                listener->sk_ack_backlog > listener->sk_max_ack_backlog;

    bpf_sk_release(found);
    return full;
}

static __always_inline void report(struct __sk_buff *skb, enum tl_event_type type,
                                   const struct packet *packet, const struct endpoints *ends)
{
    const struct tcp_header *tcp = &packet->tcp;
    __u32 payload_at = packet->tcp_at + (tcp->words >> 4) * 4;
    __u64 options_len = (__u64)(tcp->words >> 4) * 4 - sizeof *tcp;
    bool inbound = type == TL_EVENT_PACKET_IN;

    if (payload_at > packet->end || packet->end > skb->len)
        return;

    struct tl_packet_event *event = reserve_event(type, flow_of(ends), now_ns(), sizeof *event);

    if (!event)
        return;
    __builtin_memset(&event->event + 1, 0, sizeof *event - sizeof event->event);
    event->seq = bpf_ntohl(tcp->seq);
    event->ack = bpf_ntohl(tcp->ack);
    event->payload_len = packet->end - payload_at;
    event->window = bpf_ntohs(tcp->window);
    event->flags = tcp->flags;

    /* Keeps the compiler from folding the two bounds into one that the verifier cannot follow. */
    barrier_var(options_len);
    if (!inbound && event->payload_len > 0)
        bpf_skb_load_bytes(skb, payload_at, &event->record_type, 1);
    else if (inbound && tcp->flags & TL_TCP_SYN)
        event->backlog_full = is_backlog_full(skb, ends);
    else if (inbound && options_len <= sizeof event->options) {
        barrier_var(options_len);
        if (options_len > 0 &&
            bpf_skb_load_bytes(skb, packet->tcp_at + sizeof *tcp, event->options, options_len) == 0)
            event->options_len = options_len;
    }
    submit_event(event);
}

static __always_inline int observe(struct __sk_buff *skb, enum tl_event_type type)
{
    const struct net_device *device = BPF_CORE_READ((struct sk_buff *)skb, dev);
    bool inbound = type == TL_EVENT_PACKET_IN;
    struct packet packet;

    /* A tagged packet is seen again on its VLAN's own interface. */
    if (skb->vlan_present || !read_packet(skb, device, &packet))
        return TC_ACT_UNSPEC;

    struct endpoints ends = {
        .server = inbound ? packet.destination : packet.source,
        .client = inbound ? packet.source : packet.destination,
        .server_port = inbound ? packet.tcp.destination_port : packet.tcp.source_port,
        .client_port = inbound ? packet.tcp.source_port : packet.tcp.destination_port,
        .netns = BPF_CORE_READ(device, nd_net.net, ns.inum),
    };

    if (is_target_port(ends.netns, ends.server_port))
        report(skb, type, &packet, &ends);
    return TC_ACT_UNSPEC;
}

SEC("tc")
int on_ingress(struct __sk_buff *skb)
{
    return observe(skb, TL_EVENT_PACKET_IN);
}

SEC("tc")
int on_egress(struct __sk_buff *skb)
{
    return observe(skb, TL_EVENT_PACKET_OUT);
}
