#include "agent/timeline/exchange.h"

#define MAX_PER_CONNECTION 2048
#define MAX_IN_ALL 65536

/* Past either of these, the room that is left is kept for connections that hold few. */
#define CROWDED_EXCHANGES (MAX_IN_ALL / 2)
#define CROWDED_HEAD_BYTES (16 * 1024 * 1024)
#define FEW 8

static void append(struct tl_exchange_list *list, struct tl_exchange *exchange)
{
    exchange->next = NULL;
    exchange->previous = list->last;
    *(list->last ? &list->last->next : &list->first) = exchange;
    list->last = exchange;
}

static void unlink_from(struct tl_exchange_list *list, const struct tl_exchange *exchange)
{
    *(list->first == exchange ? &list->first : &exchange->previous->next) = exchange->next;
    *(exchange->next ? &exchange->next->previous : &list->last) = exchange->previous;
}

struct tl_exchange *tl_exchanges_begin(struct tl_exchanges *exchanges, const struct tl_timing *read)
{
    struct tl_ledger *ledger = exchanges->ledger;
    bool crowded =
        ledger->exchanges >= CROWDED_EXCHANGES || ledger->head_bytes >= CROWDED_HEAD_BYTES;
    bool has_room =
        exchanges->count < (crowded ? FEW : MAX_PER_CONNECTION) && ledger->exchanges < MAX_IN_ALL;
    struct tl_exchange *exchange = has_room ? malloc(sizeof *exchange) : NULL;

    if (!exchange) {
        ledger->counts.requests_dropped++;
        return NULL;
    }
    *exchange = (struct tl_exchange){
        .first_arrival_ns = read->arrival.first_ns,
        .first_read_ns = read->now_ns,
        .mishaps_before = exchanges->mishaps_charged,
        .grpc_status = -1,
    };
    tl_exchange_note_read(exchange, read);
    append(&exchanges->open, exchange);
    exchanges->count++;
    ledger->exchanges++;
    return exchange;
}

void tl_exchanges_end_head(struct tl_exchanges *exchanges, struct tl_exchange *exchange)
{
    if (!exchanges->had_request)
        exchanges->first_arrival_ns = exchange->first_arrival_ns;
    exchange->has_head = exchanges->had_request = true;
    tl_policy_apply(exchanges->ledger->policy, &exchange->head);
    exchanges->ledger->head_bytes += exchange->head.text.capacity;
}

void tl_exchanges_conclude(struct tl_exchanges *exchanges, struct tl_exchange *exchange)
{
    if (!exchanges->first_answer_ns)
        exchanges->first_answer_ns = exchange->last_write_ns;
    unlink_from(&exchanges->open, exchange);
    append(&exchanges->over, exchange);
}

void tl_exchanges_drop(struct tl_exchanges *exchanges, struct tl_exchange *exchange)
{
    exchanges->ledger->counts.requests_dropped += exchange->has_head;
    tl_exchanges_remove(exchanges, &exchanges->open, exchange);
}

void tl_exchanges_remove(struct tl_exchanges *exchanges, struct tl_exchange_list *list,
                         struct tl_exchange *exchange)
{
    unlink_from(list, exchange);
    exchanges->count--;
    exchanges->ledger->exchanges--;
    exchanges->ledger->head_bytes -= exchange->has_head ? exchange->head.text.capacity : 0;
    tl_waits_free(&exchange->waits);
    tl_waits_free(&exchange->losses);
    tl_head_free(&exchange->head);
    free(exchange);
}

void tl_exchange_note_read(struct tl_exchange *exchange, const struct tl_timing *read)
{
    if (exchange->has_request)
        return;
    if (!exchange->has_head)
        exchange->head_arrival_ns = read->arrival.last_ns;
    exchange->last_arrival_ns = read->arrival.last_ns;
    exchange->last_read_ns = read->now_ns;
    exchange->packets_unseen |= !read->arrival.first_ns || !read->arrival.last_ns;
}

void tl_exchange_note_write(struct tl_exchange *exchange, const struct tl_timing *write)
{
    if (!exchange->last_write_ns) {
        exchange->turn_ns = write->previous_write_ns;
        exchange->response_start = write->start;
    }
    exchange->last_write_ns = write->now_ns;
    exchange->response_end = write->end;
}

bool tl_exchange_note_status(struct tl_exchange *exchange, uint16_t status,
                             const struct tl_timing *write)
{
    if (status == 100 && !exchange->has_request && exchange->request_bytes == 0)
        exchange->continue_ns = write->now_ns;
    if (status >= 100 && status < 200 && status != 101)
        return false;

    /* What the client sends from here on, as in a two-way stream, is not being waited for. */
    exchange->has_request = true;
    exchange->status = exchange->status ? exchange->status : status;
    return true;
}
