/* Pairs a connection's HTTP/1 requests with their responses.
 *
 * Pairing is by order alone, so one missed message would shift every later status. After a gap
 * it gives up its open requests, and resumes only where a request follows a write on a
 * connection that has never pipelined. */
#pragma once

#include "agent/protocol/http1.h"
#include "agent/timeline/exchange.h"

enum tl_sync {
    TL_SYNC_SEARCHING, /* for a request to resume at */
    TL_SYNC_RESUMED,   /* at one whose response has yet to end */
    TL_SYNC_CERTAIN,
    TL_SYNC_ENDED, /* no further request will be read */
};

struct tl_pairing {
    struct tl_exchanges *exchanges;
    struct tl_http1 requests;
    struct tl_http1 responses;
    struct tl_exchange *reading; /* whose request is being read, if it is still open */
    enum tl_sync sync;
    bool pipelines;
    bool just_upgraded; /* nothing has been read since a 101 */
};

void tl_pairing_init(struct tl_pairing *pairing, struct tl_exchanges *exchanges);

/* So many bytes in one direction went unreported. */
void tl_pairing_on_gap(struct tl_pairing *pairing, bool reads, uint64_t len);

/* Returns true, with the input just past it, at the first line of HTTP/2's preface. */
bool tl_pairing_on_read(struct tl_pairing *pairing, struct tl_input *input, bool after_write,
                        const struct tl_timing *timing);
void tl_pairing_on_write(struct tl_pairing *pairing, struct tl_input *input,
                         const struct tl_timing *timing);

/* Ends a response that runs until the server closes. */
void tl_pairing_on_server_close(struct tl_pairing *pairing);

/* How many of one direction's next bytes are of no interest. */
uint64_t tl_pairing_skippable(const struct tl_pairing *pairing, bool reads);
