#include "agent/doctor/report.h"

#include "base/json.h"

#define INDENT "           "

static const char *const verdicts[] = {"ok", "limited", "failed"};

static void add_key(struct tl_buf *out, const char *key)
{
    tl_json_separate(out);
    tl_buf_printf(out, "\"%s\":", key);
}

/* Empty text is null. */
static void add_text(struct tl_buf *out, const char *key, const char *text)
{
    add_key(out, key);
    if (text && *text)
        tl_json_string(out, tl_str_of(text));
    else
        tl_buf_add_text(out, "null");
}

static void begin(struct tl_report *report, const char *kind, const char *name,
                  struct tl_finding finding)
{
    struct tl_buf *out = &report->out;

    report->failed = report->failed || finding.verdict == TL_VERDICT_FAILED;
    if (!report->json) {
        tl_buf_printf(out, "%-8s %s%s", verdicts[finding.verdict],
                      strcmp(kind, "hook") == 0 ? "hook for " : "", name);
        return;
    }
    tl_buf_add_char(out, '{');
    add_text(out, "kind", kind);
    add_text(out, "name", name);
    add_text(out, "status", verdicts[finding.verdict]);
    add_text(out, "detail", finding.detail);
    add_text(out, "remedy", finding.remedy);
}

static void end(struct tl_report *report, struct tl_finding finding)
{
    if (report->json)
        tl_buf_add_text(&report->out, "}\n");
    else if (finding.remedy)
        tl_buf_printf(&report->out, INDENT "%s\n", finding.remedy);
}

void tl_report_check(struct tl_report *report, const char *kind, const char *name,
                     struct tl_finding finding)
{
    begin(report, kind, name, finding);
    if (!report->json)
        tl_buf_printf(&report->out, ": %s\n", finding.detail);
    end(report, finding);
}

static void add_file_json(struct tl_buf *out, const struct tl_probed_file *file)
{
    tl_json_separate(out);
    tl_buf_add_char(out, '{');
    add_text(out, "path", file->path.text);
    add_text(out, "symbols", file->code.symbols);
    tl_buf_add_text(out, ",\"sites\":[");
    for (size_t i = 0; i < file->code.sites.count; i++) {
        const struct tl_tls_site *site = &file->code.sites.items[i];

        tl_json_separate(out);
        tl_buf_add_char(out, '{');
        add_text(out, "function", site->label);
        tl_buf_printf(out, ",\"offset\":%llu,\"emulated\":%s}", (unsigned long long)site->offset,
                      site->emulated ? "true" : "false");
    }
    tl_buf_add_text(out, "]}");
}

static void add_server_json(struct tl_buf *out, const struct tl_server *server)
{
    tl_buf_printf(out, ",\"pid\":%u,\"processes\":%zu,\"netns\":%u,\"ports\":[", server->pid,
                  server->processes, server->netns);
    for (size_t i = 0; i < server->port_count; i++) {
        tl_json_separate(out);
        tl_buf_add_int(out, server->ports[i]);
    }
    tl_buf_add_char(out, ']');
    add_text(out, "service", server->identity.service);
    add_text(out, "namespace", server->identity.k8s_namespace);
    add_text(out, "pod", server->identity.pod);
    add_text(out, "container", server->identity.container);
    add_text(out, "container_id", server->identity.container_id);
    add_text(out, "reads", server->reads);
    add_text(out, "obstacle", server->obstacle);
    tl_buf_add_text(out, ",\"files\":[");
    for (size_t i = 0; i < server->file_count; i++)
        add_file_json(out, &server->files[i]);
    tl_buf_add_char(out, ']');
}

static void add_file_text(struct tl_buf *out, const struct tl_probed_file *file)
{
    const struct tl_tls_sites *sites = &file->code.sites;
    size_t slow = 0;

    for (size_t i = 0; i < sites->count; i++)
        slow += !sites->items[i].emulated;
    tl_buf_printf(out, INDENT "%zu probe sites in %s", sites->count, file->path.text);
    if (file->code.symbols[0])
        tl_buf_printf(out, ", by the symbols of %s", file->code.symbols);
    if (slow > 0)
        tl_buf_printf(out, "; %zu of them single-stepped, which is slower", slow);
    tl_buf_add_char(out, '\n');
}

static void add_server_text(struct tl_buf *out, const struct tl_server *server, const char *detail)
{
    const struct tl_identity_event *identity = &server->identity;

    tl_buf_printf(out, " (pid %u", server->pid);
    if (server->processes > 1)
        tl_buf_printf(out, " and %zu more", server->processes - 1);
    tl_buf_printf(out, ") on port%s", server->port_count > 1 ? "s" : "");
    for (size_t i = 0; i < server->port_count; i++)
        tl_buf_printf(out, "%s %u", i ? "," : "", server->ports[i]);
    if (identity->pod[0])
        tl_buf_printf(out, ", in pod %s/%s", tl_printable(identity->k8s_namespace).text,
                      tl_printable(identity->pod).text);
    else if (identity->container_id[0])
        tl_buf_printf(out, ", in container %.12s", identity->container_id);
    tl_buf_printf(out, "\n" INDENT "%s\n", detail);
    for (size_t i = 0; i < server->file_count; i++)
        add_file_text(out, &server->files[i]);
}

void tl_report_server(struct tl_report *report, const struct tl_server *server,
                      struct tl_finding finding)
{
    begin(report, "server", server->program.text, finding);
    if (report->json)
        add_server_json(&report->out, server);
    else
        add_server_text(&report->out, server, finding.detail);
    end(report, finding);
}
