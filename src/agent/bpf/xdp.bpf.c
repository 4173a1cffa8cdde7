/* SPDX-License-Identifier: BSD-2-Clause OR GPL-2.0-only */
/* Notes when a target's packet left the driver. tc reports it, so without this only the time
 * differs. No packet is changed or dropped. */
#include "agent/bpf/packet.h"
#include "agent/bpf/ring.h"
#include "agent/bpf/target.h"

SEC("xdp")
int on_arrival(struct xdp_md *xdp)
{
    struct frame frame = {.xdp = xdp, .len = xdp->data_end - xdp->data};
    struct ethhdr ethernet;
    struct packet packet;

    if (!load_bytes(&frame, 0, &ethernet, sizeof ethernet) ||
        !read_packet(&frame, ethernet.h_proto, sizeof ethernet, &packet))
        return XDP_PASS;

    struct endpoints ends =
        endpoints_of(&packet, true, BPF_CORE_READ((struct xdp_buff *)xdp, rxq, dev));

    if (!is_target_port(ends.netns, ends.server_port))
        return XDP_PASS;

    __u64 name = name_packet(flow_of(&ends), &packet.tcp);
    struct arrival *arrival = arrival_slot(name);

    if (arrival)
        *arrival = (struct arrival){name, now_ns()};
    return XDP_PASS;
}
