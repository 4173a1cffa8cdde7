/* SPDX-License-Identifier: BSD-2-Clause OR GPL-2.0-only */
#include "agent/bpf/transfer.h"

__noinline int report_next_piece(void)
{
    struct tls_call *call = current_call();
    struct traced_socket *socket = call ? bpf_map_lookup_elem(&sockets, &call->sk) : NULL;

    return socket && report_piece(call, socket, true);
}
