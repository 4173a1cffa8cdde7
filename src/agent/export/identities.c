#include "agent/export/identities.h"

#include <stdlib.h>

#define MAX_IDENTITIES 4096

struct entry {
    struct tl_identity_event identity;
    bool used;
};

static bool keep_if_used(void *value, void *keep_none)
{
    struct entry *entry = value;
    bool used = entry->used && !keep_none;

    entry->used = false;
    if (!used)
        free(entry);
    return used;
}

void tl_identities_free(struct tl_identities *identities)
{
    tl_map_filter(&identities->by_number, keep_if_used, identities);
    tl_map_free(&identities->by_number);
}

void tl_identities_add(struct tl_identities *identities, const struct tl_identity_event *identity)
{
    if (tl_map_get(&identities->by_number, identity->identity))
        return;
    if (identities->by_number.count >= MAX_IDENTITIES)
        tl_map_filter(&identities->by_number, keep_if_used, NULL);

    struct entry *entry = malloc(sizeof *entry);

    if (!entry || tl_map_put(&identities->by_number, identity->identity, entry) < 0) {
        free(entry);
        return;
    }
    *entry = (struct entry){*identity, .used = false};
}

const struct tl_identity_event *tl_identities_find(struct tl_identities *identities,
                                                   uint32_t number)
{
    struct entry *entry = number ? tl_map_get(&identities->by_number, number) : NULL;

    if (!entry)
        return NULL;
    entry->used = true;
    return &entry->identity;
}
