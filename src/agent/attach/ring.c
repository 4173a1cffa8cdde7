#include "agent/attach/ring.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/bpf.h>
#include <stdatomic.h>
#include <sys/mman.h>

#include <bpf/bpf.h>

#include "base/macros.h"

#define EVENTS_PER_DRAIN 16384

/* libbpf's reader publishes its position after every event, and never returns while events
 * keep coming. This one takes what was there when it began. */
struct tl_ring {
    int fd;
    size_t page_size;
    size_t size;
    _Atomic unsigned long *consumed;
    const _Atomic unsigned long *produced; /* its page is followed by the data, mapped twice */
    volatile struct tl_shared *shared;
};

static void *map(int fd, size_t size, int protection, size_t offset)
{
    void *memory = mmap(NULL, size, protection, MAP_SHARED, fd, (off_t)offset);

    return memory == MAP_FAILED ? NULL : memory;
}

int tl_ring_open(int ring_map, int shared_map, struct tl_ring **out)
{
    struct bpf_map_info info = {0};
    int err = bpf_obj_get_info_by_fd(ring_map, &info, &(uint32_t){sizeof info});
    struct tl_ring *ring = err ? NULL : calloc(1, sizeof *ring);

    if (!ring)
        return err ? err : -ENOMEM;
    ring->page_size = (size_t)sysconf(_SC_PAGESIZE);
    ring->size = info.max_entries;
    ring->fd = fcntl(ring_map, F_DUPFD_CLOEXEC, 0);
    ring->consumed = map(ring_map, ring->page_size, PROT_READ | PROT_WRITE, 0);
    ring->produced = map(ring_map, ring->page_size + 2 * ring->size, PROT_READ, ring->page_size);
    ring->shared = map(shared_map, sizeof *ring->shared, PROT_READ | PROT_WRITE, 0);
    if (ring->fd < 0 || !ring->consumed || !ring->produced || !ring->shared) {
        err = -errno;
        tl_ring_free(ring);
        return err;
    }
    *out = ring;
    return 0;
}

static void unmap(const volatile void *memory, size_t size)
{
    if (memory)
        munmap((void *)memory, size);
}

void tl_ring_free(struct tl_ring *ring)
{
    if (!ring)
        return;
    unmap(ring->consumed, ring->page_size);
    unmap(ring->produced, ring->page_size + 2 * ring->size);
    unmap(ring->shared, sizeof *ring->shared);
    tl_close_fd(&ring->fd);
    free(ring);
}

bool tl_ring_drain(struct tl_ring *ring, void (*visit)(void *context, const struct tl_event *event),
                   void *context)
{
    const char *data = (const char *)ring->produced + ring->page_size;
    unsigned long at = atomic_load_explicit(ring->consumed, memory_order_relaxed);
    unsigned long end = atomic_load_explicit(ring->produced, memory_order_acquire);

    ring->shared->reader_asleep = 0;
    for (int count = 1; at != end; count++) {
        const char *record = data + (at & (ring->size - 1));
        uint32_t header =
            atomic_load_explicit((const _Atomic uint32_t *)record, memory_order_acquire);

        if (header & BPF_RINGBUF_BUSY_BIT || count > EVENTS_PER_DRAIN)
            break;
        if (!(header & BPF_RINGBUF_DISCARD_BIT))
            visit(context, (const void *)(record + BPF_RINGBUF_HDR_SZ));
        at += ((header & ~BPF_RINGBUF_DISCARD_BIT) + BPF_RINGBUF_HDR_SZ + 7) & ~7ul;

        /* The probes read this on another core, so each store costs them a cache miss. */
        if (count % 64 == 0)
            atomic_store_explicit(ring->consumed, at, memory_order_release);
    }
    atomic_store_explicit(ring->consumed, at, memory_order_release);
    return at == end;
}

int tl_ring_fd(const struct tl_ring *ring)
{
    return ring->fd;
}

void tl_ring_expect_sleep(struct tl_ring *ring)
{
    ring->shared->reader_asleep = 1;
}

void tl_ring_skip(struct tl_ring *ring, const struct tl_skip_key *key, uint64_t offset)
{
    volatile struct tl_skip *skip = &ring->shared->skips[tl_skip_slot(key)];

    if (offset == 0 && skip->stream != tl_skip_stream(key))
        return;

    /* In this order, no probe sees one stream's name beside another's offset. */
    skip->until = 0;
    atomic_thread_fence(memory_order_seq_cst);
    skip->stream = tl_skip_stream(key);
    atomic_thread_fence(memory_order_seq_cst);
    skip->until = offset;
}

struct tl_probe_counts tl_ring_counts(const struct tl_ring *ring)
{
    return ring->shared->counts;
}
