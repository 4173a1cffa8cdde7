#include "agent/timeline/counts.h"

#include <inttypes.h>

#include "base/log.h"

#define FORMAT(name) " " #name "=%" PRIu64
#define VALUE(name) , counts->name

void tl_counts_log(const struct tl_counts *counts)
{
    tl_log("counts:" TL_COUNTS(FORMAT) TL_COUNTS(VALUE));
}
