/* Follows the streams of an HTTP/2 connection.
 *
 * Every frame names its stream, so a gap cannot shift a status. It costs only the streams whose
 * frames it may have held, and the headers that refer back into it. */
#pragma once

#include "agent/protocol/http2.h"
#include "agent/timeline/exchange.h"
#include "agent/timeline/flow_control.h"

struct tl_streams {
    struct tl_exchanges *exchanges;
    struct tl_http2 requests;
    struct tl_http2 responses;
    struct tl_flow_control flow[2]; /* of responses, then of requests */
    uint32_t last_begun;            /* the highest stream that the client has used */
    uint32_t last_served;           /* as a GOAWAY has said */
};

/* Both directions begin lost: see tl_http2_begin(). NULL if memory runs out. */
struct tl_streams *tl_streams_new(struct tl_exchanges *exchanges);
void tl_streams_free(struct tl_streams *streams);

/* So many bytes in one direction went unreported. */
void tl_streams_on_gap(struct tl_streams *streams, bool reads, uint64_t len);

void tl_streams_on_plaintext(struct tl_streams *streams, bool reads, struct tl_input *input,
                             const struct tl_timing *timing);
