/* Keeps the waits of overlapping streams from crowding each other out. */
#pragma once

#include "agent/timeline/connection.h"

/* Where a connection's lists of waits are filling up, gives the older ones to the exchanges that
 * they concern. Otherwise one long stream would crowd out the detail that short ones need. */
void tl_hand_over_waits(struct tl_connection *connection);
