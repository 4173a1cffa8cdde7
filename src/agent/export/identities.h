/* The containers that discovery has named. A zeroed table is empty. */
#pragma once

#include "agent/bpf/events.h"
#include "base/map.h"

struct tl_identities {
    struct tl_map by_number;
};

void tl_identities_free(struct tl_identities *identities);

/* Past a fixed number, those that have had no request since the last time are forgotten. */
void tl_identities_add(struct tl_identities *identities, const struct tl_identity_event *identity);

/* Or NULL. Valid until the next one is added. */
const struct tl_identity_event *tl_identities_find(struct tl_identities *identities,
                                                   uint32_t number);
