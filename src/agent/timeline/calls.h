/* What the server's own calls on a connection tell: accept, receive, handshake, read, write.
 * `thread` is the caller, or NULL if it is not known. */
#pragma once

#include "agent/timeline/connection.h"

void tl_on_accepted(struct tl_connection *connection, const struct tl_thread *thread,
                    int64_t now_ns);
void tl_on_received(struct tl_connection *connection, const struct tl_thread *thread,
                    const struct tl_socket_event *event);
void tl_on_handshake(struct tl_connection *connection, const struct tl_thread *thread,
                     const struct tl_tls_event *call);
void tl_on_read(struct tl_connection *connection, const struct tl_thread *thread,
                const struct tl_tls_event *read, struct tl_input *input);
void tl_on_write(struct tl_connection *connection, const struct tl_thread *thread,
                 const struct tl_tls_event *write, struct tl_input *input);

/* Tells the probes not to copy one direction's plaintext before an offset. */
void tl_tell_skippable(struct tl_connection *connection, bool reads, uint64_t until);
