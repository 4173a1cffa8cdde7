/* Turns what a connection knows of one exchange into its budget. docs/budget.md has the rules. */
#pragma once

#include "agent/timeline/connection.h"

/* Whether nothing more can be learnt about the exchange. */
bool tl_account_is_due(const struct tl_connection *connection, const struct tl_exchange *exchange,
                       int64_t now_ns);

/* Gives an exchange to the sink. `ending` is set if the connection is over. */
void tl_account_for(struct tl_connection *connection, const struct tl_exchange *exchange,
                    enum tl_ending ending, int64_t now_ns);

/* Gives the sink a connection whose TLS could not be read, with a budget up to its first read. */
void tl_account_for_connection(struct tl_connection *connection, int64_t end_ns);
