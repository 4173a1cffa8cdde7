/* What a child would inherit and must not keep. Every function logs its own failures. */
#pragma once

#include <stddef.h>

struct tl_descriptors {
    int *items;
    size_t count;
    size_t capacity;
};

/* No child will have the BPF maps that are mapped now. Later mappings are inherited as usual. */
int tl_withhold_bpf_mappings(void);

/* Lists the open descriptors, but for stdout, stderr and those in `kept`. */
int tl_descriptors_list(struct tl_descriptors *list, const int *kept, size_t kept_count);

/* Closes them, and empties the list. */
void tl_descriptors_close(struct tl_descriptors *list);
