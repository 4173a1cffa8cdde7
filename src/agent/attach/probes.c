#include "agent/attach/probes.h"

#include <bpf/bpf.h>
#include <errno.h>
#include <malloc.h>
#include <string.h>
#include <sys/syscall.h>

#include "agent/attach/procfs.h"
#include "base/log.h"
#include "probes.skel.h"

#define KERNEL_BTF "/sys/kernel/btf/vmlinux"
#define INITIAL_PID_NS 0xEFFFFFFCu

/* From Linux 6.6, which is newer than the headers that we may be built with. */
enum {
    ATTACH_TCX_INGRESS = 46,
    ATTACH_TCX_EGRESS = 47,
    ATTACH_UPROBE_MULTI = 48
};
enum {
    TCX_FIRST = 1 << 3,
    UPROBE_MULTI_RETURN = 1
};

struct uprobe_link_attr {
    uint32_t program, target, attach_type, link_flags;
    uint64_t path, offsets, counter_offsets, cookies;
    uint32_t count, flags, pid, reserved;
};

struct tl_probes {
    struct probes *skeleton;
    struct tl_probe_options options;
};

static int print_from_libbpf(enum libbpf_print_level level, const char *format, va_list args)
{
    return level == LIBBPF_DEBUG ? 0 : vfprintf(stderr, format, args);
}

static int explain_failure(int err)
{
    if (err == -EPERM && geteuid() != 0)
        return tl_fail(err, "no privileges to load BPF programs.\n"
                            "  Run it as root, with sudo. Only --replay works without.");
    if (err == -EPERM)
        return tl_fail(err, "the kernel refuses to load BPF programs, though this is root: some "
                            "privileges are missing.\n"
                            "  It needs CAP_BPF, CAP_PERFMON, CAP_NET_ADMIN, CAP_SYS_PTRACE and "
                            "CAP_SYS_ADMIN, and no seccomp filter or lockdown that forbids bpf().");
    return tl_fail(err,
                   "this kernel cannot run the probes: %s.\n"
                   "  They need Linux 6.6 or later, with uprobes. --verbose gives the details.",
                   strerror(-err));
}

static int configure(struct probes *skeleton, const struct tl_probe_options *options)
{
    uint32_t pid_ns = tl_proc_namespace((uint32_t)getpid(), "pid");
    struct bpf_program *program;

    skeleton->rodata->flow_seed = options->flow_seed;
    skeleton->rodata->wake_reader_at_bytes = options->ring_bytes / 4;
    skeleton->rodata->agent_pid_ns = pid_ns == INITIAL_PID_NS ? 0 : pid_ns;
    bpf_object__for_each_program (program, skeleton->obj) {
        if (bpf_program__type(program) != BPF_PROG_TYPE_KPROBE)
            continue;
        bpf_program__set_autoload(program, !options->no_tls);
        bpf_program__set_expected_attach_type(program, (enum bpf_attach_type)ATTACH_UPROBE_MULTI);
    }
    bpf_program__set_autoload(skeleton->progs.on_receive, !options->no_tls);
    bpf_program__set_autoload(skeleton->progs.on_plain_enter, options->no_tls);
    bpf_program__set_autoload(skeleton->progs.on_plain_exit, options->no_tls);
    return bpf_map__set_max_entries(skeleton->maps.ring, (uint32_t)options->ring_bytes);
}

static int load(struct tl_probes *probes)
{
    int err;

    probes->skeleton = probes__open();
    err = probes->skeleton ? configure(probes->skeleton, &probes->options) : -errno;
    err = err ? err : probes__load(probes->skeleton);
    err = err ? err : probes__attach(probes->skeleton);

    /* Loading went through several megabytes of the kernel's type information. */
    malloc_trim(0);
    return err;
}

int tl_probes_load(const struct tl_probe_options *options, struct tl_probes **out)
{
    if (access(KERNEL_BTF, R_OK) < 0)
        return tl_fail(-ENOTSUP,
                       "this kernel offers no BTF, the type information that the probes need: "
                       "%s: %s.\n"
                       "  Use a kernel built with CONFIG_DEBUG_INFO_BTF=y, as distributions' are. "
                       "In a container, mount /sys/kernel/btf.",
                       KERNEL_BTF, strerror(errno));

    struct tl_probes *probes = calloc(1, sizeof *probes);

    if (!probes)
        return tl_fail(-ENOMEM, "out of memory.");
    probes->options = *options;
    libbpf_set_print(options->verbose ? print_from_libbpf : NULL);

    int err = load(probes);

    if (err) {
        tl_probes_free(probes);
        return explain_failure(err);
    }
    *out = probes;
    return 0;
}

void tl_probes_free(struct tl_probes *probes)
{
    if (!probes)
        return;
    probes__destroy(probes->skeleton);
    free(probes);
}

static int set_entry(const struct bpf_map *map, const void *key, const void *value)
{
    return value ? bpf_map_update_elem(bpf_map__fd(map), key, value, BPF_ANY)
                 : bpf_map_delete_elem(bpf_map__fd(map), key);
}

int tl_probes_set_listener(struct tl_probes *probes, struct tl_listener listener, bool is_target)
{
    return set_entry(probes->skeleton->maps.listeners, &listener, is_target ? &(uint8_t){1} : NULL);
}

int tl_probes_set_process(struct tl_probes *probes, uint32_t pid, const struct tl_process *process)
{
    int err = set_entry(probes->skeleton->maps.processes, &pid, process);

    probes->skeleton->bss->processes_removed += !process;
    return err;
}

bool tl_probes_has_process(const struct tl_probes *probes, uint32_t pid)
{
    struct tl_process present;

    return bpf_map_lookup_elem(bpf_map__fd(probes->skeleton->maps.processes), &pid, &present) == 0;
}

int tl_probes_attach_interface(const struct tl_probes *probes, int index, bool inbound)
{
    /* First, so that a program which redirects packets cannot hide them. */
    LIBBPF_OPTS(bpf_link_create_opts, options, .flags = TCX_FIRST);
    const struct probes *skeleton = probes->skeleton;
    int program = bpf_program__fd(inbound ? skeleton->progs.on_ingress : skeleton->progs.on_egress);
    int type = inbound ? ATTACH_TCX_INGRESS : ATTACH_TCX_EGRESS;

    return bpf_link_create(program, index, (enum bpf_attach_type)type, &options);
}

static int attach_uprobes(const struct bpf_program *program, int file, const uint64_t *offsets,
                          size_t count, uint32_t flags)
{
    char path[sizeof "/proc/self/fd/2147483647"];
    struct uprobe_link_attr attr = {
        .program = (uint32_t)bpf_program__fd(program),
        .attach_type = ATTACH_UPROBE_MULTI,
        .path = (uintptr_t)path,
        .offsets = (uintptr_t)offsets,
        .count = (uint32_t)count,
        .flags = flags,
    };

    snprintf(path, sizeof path, "/proc/self/fd/%d", file);

    int link = (int)syscall(SYS_bpf, BPF_LINK_CREATE, &attr, sizeof attr);

    return link < 0 ? -errno : link;
}

int tl_probes_attach_entry(const struct tl_probes *probes, int file, const struct tl_tls_site *site)
{
    const struct probes *skeleton = probes->skeleton;
    const struct bpf_program *programs[] = {
        [TL_CALL_HANDSHAKE] = skeleton->progs.on_handshake,
        [TL_CALL_READ] = skeleton->progs.on_read,
        [TL_CALL_READ_EX] = skeleton->progs.on_read_ex,
        [TL_CALL_WRITE] = skeleton->progs.on_write,
        [TL_CALL_WRITE_EX] = skeleton->progs.on_write_ex,
    };

    if (probes->options.verbose)
        tl_log("probing %s at offset %#llx", site->label, (unsigned long long)site->offset);
    return attach_uprobes(programs[site->call], file, &site->offset, 1, 0);
}

int tl_probes_attach_returns(const struct tl_probes *probes, int file,
                             const struct tl_tls_sites *sites)
{
    uint64_t offsets[TL_COUNT(sites->items)];

    for (size_t i = 0; i < sites->count; i++)
        offsets[i] = sites->items[i].offset;
    return attach_uprobes(probes->skeleton->progs.on_return, file, offsets, sites->count,
                          UPROBE_MULTI_RETURN);
}

int tl_probes_open_ring(const struct tl_probes *probes, struct tl_ring **out)
{
    const struct probes *skeleton = probes->skeleton;
    int err = tl_ring_open(bpf_map__fd(skeleton->maps.ring),
                           bpf_map__fd(skeleton->maps.data_shared), out);

    return err ? tl_fail(err, "cannot map the ring of events: %s.", strerror(-err)) : 0;
}

size_t tl_probes_hooks(const struct tl_probes *probes, struct tl_hook hooks[TL_MAX_HOOKS])
{
    size_t count = 0;

    hooks[count++] = (struct tl_hook){"accept", "tracepoint sys_exit", "the accept queue"};
    if (probes->options.no_tls) {
        hooks[count++] =
            (struct tl_hook){"plaintext", "tracepoints sys_enter and sys_exit", "every request"};
    } else {
        hooks[count++] =
            (struct tl_hook){"receive", "tracepoint sock_recv_length", "every request"};
        hooks[count++] = (struct tl_hook){"TLS", "uprobe_multi", "every request"};
    }
    return count;
}
