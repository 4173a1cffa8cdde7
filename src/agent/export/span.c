#include "agent/export/span.h"

#include "otlp/traceparent.h"

void tl_span_maker_free(struct tl_span_maker *maker)
{
    tl_buf_free(&maker->budget_text);
}

static void set_context(struct tl_span_maker *maker, const struct tl_head *head)
{
    struct tl_otlp_span *span = &maker->span;
    struct tl_traceparent parent;

    tl_random_id(&maker->random, span->span_id.bytes, sizeof span->span_id);
    if (tl_traceparent_parse(tl_head_get(head, TL_FIELD_TRACEPARENT), &parent)) {
        span->trace_id = parent.trace_id;
        span->parent_id = parent.parent_id;
        span->flags = parent.flags | TL_FLAGS_REMOTE_PARENT;
        span->trace_state = tl_head_get(head, TL_FIELD_TRACESTATE);
    } else {
        tl_random_id(&maker->random, span->trace_id.bytes, sizeof span->trace_id);
        span->flags = TL_FLAGS_SAMPLED;
    }
}

/* The Host header, less its port and an IPv6 address's brackets. */
static struct tl_str host_name(struct tl_str host)
{
    if (!tl_str_starts_with(host, TL_STR("[")))
        return tl_str_split(&host, ':');
    tl_str_take(&host, 1);
    return tl_str_split(&host, ']');
}

/* Names are for grouping, so a client must not be able to invent new ones. */
static bool is_standard_method(struct tl_str method)
{
    static const struct tl_str methods[] = {
        TL_STR_INIT("GET"),     TL_STR_INIT("POST"),  TL_STR_INIT("PUT"),   TL_STR_INIT("DELETE"),
        TL_STR_INIT("HEAD"),    TL_STR_INIT("PATCH"), TL_STR_INIT("TRACE"), TL_STR_INIT("OPTIONS"),
        TL_STR_INIT("CONNECT"), TL_STR_INIT("QUERY"),
    };

    for (size_t i = 0; i < TL_COUNT(methods); i++) {
        if (tl_str_equal(method, methods[i]))
            return true;
    }
    return false;
}

static void add_http(struct tl_otlp_span *span, const struct tl_served *request)
{
    struct tl_attributes *list = &span->attributes;
    const struct tl_head *head = request->head;
    struct tl_str method = tl_head_get(head, TL_FIELD_METHOD);

    span->name = is_standard_method(method) ? method : TL_STR("HTTP");
    tl_attributes_add_string(list, "http.request.method", method);
    tl_attributes_add_string(list, "url.scheme",
                             request->peers->is_plaintext ? TL_STR("http") : TL_STR("https"));
    tl_attributes_add_string(list, "url.path", tl_head_get(head, TL_FIELD_PATH));
    if (request->status)
        tl_attributes_add_int(list, "http.response.status_code", request->status);
    tl_attributes_add_string(list, "server.address", host_name(tl_head_get(head, TL_FIELD_HOST)));
    tl_attributes_add_string(list, "user_agent.original", tl_head_get(head, TL_FIELD_USER_AGENT));
    tl_attributes_add_string(list, "throughline.request_id",
                             tl_head_get(head, TL_FIELD_REQUEST_ID));
}

static void set_error(struct tl_span_maker *maker, const struct tl_served *request)
{
    static const char *const endings[] = {
        [TL_ENDING_CLIENT_CLOSED] = "client_closed",
        [TL_ENDING_SERVER_CLOSED] = "server_closed",
        [TL_ENDING_TIMEOUT] = "timeout",
    };
    const char *type = maker->status;

    if (!request->aborted && request->status < 500)
        return;
    if (request->aborted)
        type = endings[request->aborted];
    else
        snprintf(maker->status, sizeof maker->status, "%u", request->status);
    maker->span.status = TL_STATUS_ERROR;
    tl_attributes_add_string(&maker->span.attributes, "error.type", tl_str_of(type));
}

static void add_connection(struct tl_span_maker *maker, const struct tl_served *request)
{
    struct tl_attributes *list = &maker->span.attributes;
    const struct tl_peers *peers = request->peers;

    tl_attributes_add_int(list, "server.port", peers->server_port);
    tl_attributes_add_int(list, "client.port", peers->client_port);
    tl_attributes_add_string(list, "network.type",
                             peers->ip_version == 4 ? TL_STR("ipv4") : TL_STR("ipv6"));
    tl_attributes_add_string(list, "throughline.client.network", tl_str_of(peers->client_network));
    tl_attributes_add_int(list, "process.pid", peers->pid);
    if (request->last_ack_ns)
        tl_attributes_add_int(list, "throughline.tcp.last_ack_ns", request->last_ack_ns);
    if (request->tls_start_ns != request->tls_end_ns) {
        tl_attributes_add_int(list, "throughline.tls.start_ns", request->tls_start_ns);
        tl_attributes_add_int(list, "throughline.tls.end_ns", request->tls_end_ns);
    }
}

int tl_make_request_span(struct tl_span_maker *maker, const struct tl_served *request)
{
    maker->span = (struct tl_otlp_span){
        .kind = TL_KIND_SERVER,
        .start_ns = request->start_ns,
        .end_ns = request->start_ns + request->duration_ns,
        .attributes = {maker->attributes, .capacity = TL_COUNT(maker->attributes)},
    };
    set_context(maker, request->head);
    add_http(&maker->span, request);
    set_error(maker, request);
    add_connection(maker, request);
    return tl_budget_to_attributes(&request->budget, &maker->span.attributes, &maker->budget_text);
}

struct tl_otlp_span tl_make_phase_span(struct tl_span_maker *maker, const struct tl_piece *piece,
                                       struct tl_attribute attributes[2])
{
    const struct tl_otlp_span *parent = &maker->span;
    const struct tl_phase_info *phase = &tl_phases[piece->phase];
    struct tl_otlp_span span = {
        .trace_id = parent->trace_id,
        .parent_id = parent->span_id,
        .flags = parent->flags & ~TL_FLAGS_REMOTE_PARENT,
        .name = tl_str_of(phase->name),
        .kind = TL_KIND_INTERNAL,
        .start_ns = parent->start_ns + piece->start_ns,
        .end_ns = parent->start_ns + piece->end_ns,
        .attributes = {attributes, .capacity = 2},
    };

    tl_random_id(&maker->random, span.span_id.bytes, sizeof span.span_id);
    tl_attributes_add_string(&span.attributes, "throughline.group",
                             tl_str_of(tl_group_names[phase->group]));
    tl_attributes_add_string(&span.attributes, "throughline.basis",
                             piece->estimated ? TL_STR("estimated") : TL_STR("measured"));
    return span;
}
