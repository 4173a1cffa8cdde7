/* The PROXY protocol, by which a load balancer opens a connection. */
#pragma once

#include "agent/protocol/input.h"

/* Removes a whole header of version 1 or 2 from a connection's first bytes, if there is one.
 * The addresses in it are not read. */
bool tl_take_proxy_header(struct tl_input *input);
