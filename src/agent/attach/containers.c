#include "agent/attach/containers.h"

#include "agent/attach/procfs.h"
#include "base/macros.h"
#include "base/random.h"

/* A pod's sandbox never gets a name, so the search for one slows down. */
#define EAGER_ROUNDS 10
#define LATER_EVERY_ROUNDS 30

static uint64_t mix_text(uint64_t hash, const char *text)
{
    while (*text)
        hash = tl_mix(hash + (unsigned char)*text++);
    return hash;
}

struct tl_container *tl_containers_find(struct tl_containers *containers, uint32_t pid)
{
    struct tl_identity_event identity;
    char cgroups[8192];

    tl_proc_read(pid, "cgroup", cgroups, sizeof cgroups);
    if (!tl_pods_parse_cgroups(tl_str_of(cgroups), &identity))
        return NULL;

    uint64_t key = mix_text(mix_text(0, identity.pod_uid), identity.container_id);
    struct tl_container *container = tl_map_get(&containers->by_id, key);

    if (!container) {
        container = calloc(1, sizeof *container);
        if (!container || tl_map_put(&containers->by_id, key, container) < 0) {
            free(container);
            return NULL;
        }
        container->identity = identity;
        tl_pods_find_names(TL_KUBELET_LOGS, &container->identity);
    }
    container->used = true;
    return container;
}

static size_t known_of(const struct tl_identity_event *identity)
{
    return strlen(identity->pod) + strlen(identity->container);
}

static bool refresh_if_used(void *value, void *unused)
{
    struct tl_container *container = value;
    size_t known = known_of(&container->identity);

    (void)unused;
    if (!container->used) {
        free(container);
        return false;
    }
    container->used = false;
    if (++container->age_rounds < EAGER_ROUNDS || container->age_rounds % LATER_EVERY_ROUNDS == 0)
        tl_pods_find_names(TL_KUBELET_LOGS, &container->identity);
    if (known_of(&container->identity) != known)
        container->identity.identity = 0;
    return true;
}

void tl_containers_begin_round(struct tl_containers *containers)
{
    tl_map_filter(&containers->by_id, refresh_if_used, NULL);
}

static bool discard(void *container, void *unused)
{
    (void)unused;
    free(container);
    return false;
}

void tl_containers_free(struct tl_containers *containers)
{
    tl_map_filter(&containers->by_id, discard, NULL);
    tl_map_free(&containers->by_id);
}
