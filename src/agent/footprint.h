/* Giving back memory that only start-up needed. */
#pragma once

/* Unmaps the pages of code and constants read so far, most of them by libraries' constructors
 * and by loading the probes, and trims the heap. Pages that are needed again come back. */
void tl_release_startup_memory(void);
