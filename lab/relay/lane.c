#include "lane.h"

#include <inttypes.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "segment.h"

uint64_t lane_now_ns(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * LANE_NS_PER_S + (uint64_t)now.tv_nsec;
}

const char *lane_name(const struct lane *lane)
{
    return lane->from_client ? "up" : "down";
}

bool lane_set(struct lane *lane, const char *name, uint64_t value)
{
    const struct {
        const char *name;
        uint64_t *field;
    } settings[] = {
        {"delay", &lane->delay_ns},      {"rate", &lane->bits_per_s},
        {"drop", &lane->drop_countdown}, {"loss", &lane->loss_per_million},
        {"seed", &lane->random_state},
    };

    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++) {
        if (strcmp(settings[i].name, name) == 0) {
            *settings[i].field = value;
            return true;
        }
    }
    return false;
}

static void log_packet(const struct lane *lane, const struct lane_packet *packet, const char *fate,
                       uint64_t left_ns)
{
    struct segment segment;

    if (!segment_parse(packet->bytes, packet->size, &segment))
        return;
    fprintf(lane->log, "%s %s %" PRIu64 " %" PRIu64 " %d %d %" PRIu32 " %d %zu\n", lane_name(lane),
            fate, packet->entered_ns, left_ns,
            lane->from_client ? segment.source_port : segment.destination_port, segment.flags,
            segment.sequence, segment.window, segment.payload_bytes);
}

/* A linear congruential generator, of which only the high bits are any good. */
static uint64_t next_random(struct lane *lane)
{
    lane->random_state = lane->random_state * UINT64_C(6364136223846793005) + 1;
    return lane->random_state >> 33;
}

static bool chosen_to_drop(struct lane *lane, const struct lane_packet *packet)
{
    struct segment segment;

    if (!segment_parse(packet->bytes, packet->size, &segment) || segment.payload_bytes == 0)
        return false;
    if (lane->drop_countdown > 0 && --lane->drop_countdown == 0)
        return true;
    return next_random(lane) % 1000000 < lane->loss_per_million;
}

/* Returns when the packet's last bit is on the wire, behind those that came before it. */
static uint64_t occupy_wire(struct lane *lane, const struct lane_packet *packet)
{
    if (lane->bits_per_s == 0)
        return packet->entered_ns;
    if (lane->wire_free_ns < packet->entered_ns)
        lane->wire_free_ns = packet->entered_ns;
    lane->wire_free_ns += packet->size * 8 * LANE_NS_PER_S / lane->bits_per_s;
    return lane->wire_free_ns;
}

void lane_receive(struct lane *lane)
{
    /* One slot always stays free, so that a packet can be read before its fate is known. */
    struct lane_packet *packet = &lane->queue[(lane->first + lane->count) % LANE_CAPACITY];
    ssize_t size = read(lane->source_fd, packet->bytes, sizeof packet->bytes);

    if (size <= 0)
        return;
    packet->size = (size_t)size;
    packet->entered_ns = lane_now_ns();

    if (lane->count == LANE_CAPACITY - 1 || chosen_to_drop(lane, packet)) {
        log_packet(lane, packet, "dropped", packet->entered_ns);
        return;
    }
    packet->due_ns = occupy_wire(lane, packet) + lane->delay_ns;
    lane->count++;
}

uint64_t lane_deliver(struct lane *lane)
{
    while (lane->count > 0) {
        const struct lane_packet *packet = &lane->queue[lane->first];
        uint64_t now_ns = lane_now_ns();

        if (packet->due_ns > now_ns)
            return packet->due_ns;

        bool passed = write(lane->sink_fd, packet->bytes, packet->size) >= 0;
        log_packet(lane, packet, passed ? "passed" : "dropped", now_ns);
        lane->first = (lane->first + 1) % LANE_CAPACITY;
        lane->count--;
    }
    return LANE_IDLE;
}
