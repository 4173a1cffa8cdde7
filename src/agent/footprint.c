#include "agent/footprint.h"

#include <link.h>
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

static int release_object(struct dl_phdr_info *object, size_t size, void *context)
{
    uintptr_t page = (uintptr_t)sysconf(_SC_PAGESIZE);

    (void)size, (void)context;
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        uintptr_t address = object->dlpi_addr + segment->p_vaddr;

        /* Whole pages only, since a neighbour's may have been written to. */
        uintptr_t start = (address + page - 1) / page * page;
        uintptr_t end = (address + segment->p_filesz) / page * page;
        void *pages = (void *)start; /* NOLINT(performance-no-int-to-ptr) */

        if (segment->p_type == PT_LOAD && !(segment->p_flags & PF_W) && start < end)
            madvise(pages, end - start, MADV_DONTNEED);
    }
    return 0;
}

void tl_release_startup_memory(void)
{
    malloc_trim(0);
    dl_iterate_phdr(release_object, NULL);
}
