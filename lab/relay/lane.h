/* One direction of the link: a queue between two TUN devices that delays, paces and drops.
 *
 * Packets never overtake each other. Each TCP segment is logged as it leaves or is dropped:
 *
 *     up|down passed|dropped ENTERED_NS LEFT_NS CLIENT_PORT FLAGS SEQUENCE WINDOW PAYLOAD_BYTES */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#define LANE_NS_PER_S UINT64_C(1000000000)
#define LANE_IDLE UINT64_MAX

enum {
    LANE_MTU = 1500,
    LANE_CAPACITY = 8192
};

struct lane_packet {
    uint64_t entered_ns;
    uint64_t due_ns;
    size_t size;
    uint8_t bytes[LANE_MTU];
};

struct lane {
    bool from_client;
    int source_fd;
    int sink_fd;
    FILE *log;

    uint64_t delay_ns;
    uint64_t bits_per_s;
    uint64_t drop_countdown;
    uint64_t loss_per_million;
    uint64_t random_state;

    uint64_t wire_free_ns;
    size_t first;
    size_t count;
    struct lane_packet queue[LANE_CAPACITY];
};

/* CLOCK_MONOTONIC, the clock of every time here. */
uint64_t lane_now_ns(void);

const char *lane_name(const struct lane *lane);

/* Changes a setting, or returns false if there is none of that name. Zero turns each off.
 *
 *     delay  nanoseconds         drop  the nth data segment from now, once
 *     rate   bits a second       loss  data segments in a million, chosen by `seed` */
bool lane_set(struct lane *lane, const char *name, uint64_t value);

/* Takes in one packet, if the source has any. A full queue drops it. */
void lane_receive(struct lane *lane);

/* Sends the packets that are due. Returns when the next one is, or LANE_IDLE. */
uint64_t lane_deliver(struct lane *lane);
