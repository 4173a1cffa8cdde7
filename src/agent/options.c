#include "agent/options.h"

#include <errno.h>
#include <getopt.h>

#include "base/log.h"

#define KB 1024
#define DEFAULT_RING_BYTES (8 * KB * KB)
#define LEAST_RING_BYTES (64 * KB)
#define MOST_RING_BYTES (KB * KB * KB)

#define usage_error(format, ...)                                                                   \
    tl_fail(-EINVAL, format "\n  See: throughline-agent --help", ##__VA_ARGS__)

static const char help[] =
    "Usage: throughline-agent TARGET... [--output FILE] [OPTION]...\n"
    "       throughline-agent --replay FILE [--output FILE] [--phase-spans]\n"
    "\n"
    "Accounts for the time of each HTTPS request to a server, from its kernel. Needs root.\n"
    "\n"
    "Targets. Repeats of one kind widen the target; different kinds narrow it.\n"
    "  --port N          servers listening on this port\n"
    "  --pid N           this process and its descendants\n"
    "  --exe PATH        processes running this program\n"
    "  --cgroup PATH     processes in this cgroup or below it\n"
    "\n"
    "Output. Without --output, a live table.\n"
    "  --output FILE     append spans as OTLP/JSON lines; - is stdout\n"
    "  --phase-spans     add a child span for each phase, for other tools' waterfalls\n"
    "  --record FILE     also save the raw events, with secrets blanked\n"
    "  --replay FILE     read saved events in place of a target; needs no privileges\n"
    "\n"
    "Other options.\n"
    "  --ring-size SIZE  the kernel's event buffer: a power of two, 64K to 1G (default 8M)\n"
    "  --verbose         show libbpf's messages and the probe sites chosen\n"
    "  --help, --version\n"
    "\n"
    "Example:\n"
    "  sudo throughline-agent --port 443 --output spans.jsonl\n"
    "  throughline explain spans.jsonl\n";

enum {
    PORT = 256,
    PID,
    EXE,
    CGROUP,
    OUTPUT,
    PHASE_SPANS,
    RECORD,
    REPLAY,
    RING,
    VERBOSE,
    VERSION
};

static const struct option flags[] = {
    {"port", required_argument, NULL, PORT},
    {"pid", required_argument, NULL, PID},
    {"exe", required_argument, NULL, EXE},
    {"cgroup", required_argument, NULL, CGROUP},
    {"output", required_argument, NULL, OUTPUT},
    {"phase-spans", no_argument, NULL, PHASE_SPANS},
    {"record", required_argument, NULL, RECORD},
    {"replay", required_argument, NULL, REPLAY},
    {"ring-size", required_argument, NULL, RING},
    {"verbose", no_argument, NULL, VERBOSE},
    {"version", no_argument, NULL, VERSION},
    {"help", no_argument, NULL, 'h'},
    {0},
};

static int add_number(struct tl_numbers *list, const char *flag, const char *text, int32_t most)
{
    int64_t value;

    if (!tl_str_to_int(tl_str_of(text), &value) || value < 1 || value > most)
        return usage_error("--%s takes a number from 1 to %d, not '%s'.", flag, most, text);
    if (list->count == TL_COUNT(list->items))
        return usage_error("--%s may be given at most %zu times.", flag, list->count);
    list->items[list->count++] = (uint32_t)value;
    return 0;
}

static int add_path(struct tl_paths *list, const char *flag, const char *path)
{
    if (list->count == TL_COUNT(list->items))
        return usage_error("--%s may be given at most %zu times.", flag, list->count);
    list->items[list->count++] = path;
    return 0;
}

static int set_path(const char **slot, const char *flag, const char *path)
{
    if (*slot)
        return usage_error("--%s may be given only once.", flag);
    *slot = path;
    return 0;
}

static int set_ring_size(size_t *bytes, const char *text)
{
    static const char units[] = "KMGkmg";
    struct tl_str digits = tl_str_of(text);
    const char *unit = digits.len ? strchr(units, text[digits.len - 1]) : NULL;
    int shift = unit ? 10 * (1 + (int)(unit - units) % 3) : 0;
    int64_t size = 0;

    digits.len -= unit != NULL;
    if (tl_str_to_int(digits, &size) && size > 0 && size <= MOST_RING_BYTES >> shift)
        size <<= shift;
    if (size < LEAST_RING_BYTES || size > MOST_RING_BYTES || (size & (size - 1)) != 0)
        return usage_error("--ring-size takes a power of two from 64K to 1G, not '%s'.", text);
    *bytes = (size_t)size;
    return 0;
}

static int apply(struct tl_options *options, const struct option *flag, const char *value)
{
    if (flag->has_arg && (!value[0] || strncmp(value, "--", 2) == 0))
        return usage_error("--%s needs a value.", flag->name);

    switch (flag->val) {
    case PORT:
        return add_number(&options->targets.ports, flag->name, value, UINT16_MAX);
    case PID:
        return add_number(&options->targets.pids, flag->name, value, INT32_MAX);
    case EXE:
        return add_path(&options->targets.exes, flag->name, value);
    case CGROUP:
        return add_path(&options->targets.cgroups, flag->name, value);
    case OUTPUT:
        return set_path(&options->outputs.spans_path, flag->name, value);
    case RECORD:
        return set_path(&options->outputs.record_path, flag->name, value);
    case REPLAY:
        return set_path(&options->replay_path, flag->name, value);
    case RING:
        return set_ring_size(&options->ring_bytes, value);
    case PHASE_SPANS:
        options->outputs.phase_spans = true;
        return 0;
    case VERBOSE:
        options->verbose = true;
        return 0;
    default:
        fputs(flag->val == VERSION ? "throughline-agent " TL_VERSION "\n" : help, stdout);
        return 1;
    }
}

static int check_combination(const struct tl_options *options)
{
    const struct tl_outputs *outputs = &options->outputs;
    bool has_target = options->targets.ports.count || tl_targets_name_processes(&options->targets);

    if (options->replay_path && (has_target || outputs->record_path))
        return usage_error("--replay takes no target and no --record.");
    if (!options->replay_path && !has_target)
        return usage_error("no target. Nothing is traced until you give --port, --pid, --exe or "
                           "--cgroup.");
    if (outputs->phase_spans && !outputs->spans_path)
        return usage_error("--phase-spans needs --output.");
    if (outputs->record_path && strcmp(outputs->record_path, "-") == 0)
        return usage_error("--record takes a file, not stdout.");
    if (outputs->record_path && outputs->spans_path &&
        strcmp(outputs->record_path, outputs->spans_path) == 0)
        return usage_error("--record and --output need different files.");
    return 0;
}

int tl_options_parse(struct tl_options *options, int argc, char **argv)
{
    const char *service = getenv("OTEL_SERVICE_NAME");
    int code;

    *options = (struct tl_options){.ring_bytes = DEFAULT_RING_BYTES};
    options->outputs.service = service && service[0] ? service : NULL;

    while ((code = getopt_long(argc, argv, ":h", flags, NULL)) != -1) {
        const struct option *flag = flags;

        while (flag->name && flag->val != (code == ':' ? optopt : code))
            flag++;
        if (!flag->name)
            return usage_error("cannot use the option '%s'.", argv[optind - 1]);

        int result = apply(options, flag, code == ':' || !optarg ? "" : optarg);

        if (result)
            return result;
    }
    if (optind < argc)
        return usage_error("unexpected argument '%s'.", argv[optind]);
    return check_combination(options);
}
