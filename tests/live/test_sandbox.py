"""The agent's two processes, seen from outside: what each holds, and how they end."""

import os
import re
import shutil
import signal
import termios
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from lab import paths
from lab.clock import wait_for
from lab.network import DIRECT
from lab.process import Process, family, is_alive, run
from lab.spans import parse_spans
from tests.live.checks import assert_one_span_each

# Their bits, from capabilities(7).
CAPABILITIES = {
    "dac_read_search": 2,
    "net_admin": 12,
    "sys_ptrace": 19,
    "sys_admin": 21,
    "perfmon": 38,
    "bpf": 39,
    "checkpoint_restore": 40,
}
LEAST = CAPABILITIES.keys() - {"sys_admin"}
SETS = ("CapInh", "CapPrm", "CapEff", "CapBnd", "CapAmb")
RING_MAP_TYPE = "27"


def fields(path):
    pairs = (line.partition(":") for line in Path(path).read_text().splitlines())
    return {key: value.strip() for key, _, value in pairs}


def status(pid):
    return fields(f"/proc/{pid}/status")


def mask(names):
    return sum(1 << CAPABILITIES[name] for name in names)


def descriptors(pid):
    return {int(path.name): str(path.readlink()) for path in Path(f"/proc/{pid}/fd").iterdir()}


def bpf_mappings(pid):
    lines = Path(f"/proc/{pid}/maps").read_text().splitlines()
    return [line.split() for line in lines if line.endswith("bpf-map")]


def reader_of(process):
    (reader,) = (pid for pid in family(process.pid) if int(status(pid)["CapPrm"], 16) == 0)
    return reader


def programs_of(process):
    infos = (fields(path) for path in Path(f"/proc/{process.pid}/fdinfo").iterdir())
    ids = {info["prog_id"] for info in infos if "prog_id" in info}
    assert ids
    return ids


def loaded_programs():
    """But for the gates of classic tc filters, which outlive a killed agent and lead nowhere."""
    listing = run("bpftool", "prog", "list")
    return set(re.findall(r"^(\d+):(?!.* name throughline_)", listing, re.MULTILINE))


@contextmanager
def started(lab, wrapper, *arguments):
    """A ready agent behind a wrapper. It is a copy, which any user can reach."""
    folder = lab.folder("agent")
    command = lab.network.server.command(*wrapper, shutil.copy(paths.AGENT, folder), *arguments)
    process = Process("throughline-agent", command, folder)
    try:
        process.wait_to_say("ready")
        yield process
    finally:
        process.kill()


def as_user_with(names):
    granted = ",".join(f"+{name}" for name in names)
    user = ("--reuid=4321", "--regid=4321", "--clear-groups")
    return ("setpriv", *user, f"--inh-caps={granted}", f"--ambient-caps={granted}")


def test_the_reader_has_no_privilege_and_the_parent_only_those_of_attaching(agent):
    reader, parent = status(reader_of(agent.process)), status(agent.process.pid)

    assert [int(reader[name], 16) for name in SETS] == [0] * len(SETS)
    assert {*reader["Uid"].split(), *reader["Gid"].split()} == {"65530"}
    assert (reader["Groups"], reader["NoNewPrivs"], reader["Seccomp"]) == ("", "1", "2")
    assert int(reader["Seccomp_filters"]) == int(parent["Seccomp_filters"]) + 1
    assert [int(parent[name], 16) & ~mask(CAPABILITIES) for name in SETS] == [0] * len(SETS)
    assert parent["NoNewPrivs"] == "1"


def test_a_port_alone_is_traced_without_cap_sys_admin(lab, nginx):
    agent = lab.agent("--port", nginx.port)
    parent = status(agent.process.pid)
    response = lab.connection(DIRECT).open().fetch()

    assert [int(parent[name], 16) for name in ("CapPrm", "CapBnd")] == [mask(LEAST)] * 2
    assert_one_span_each(agent.stop(after_spans=1), [response])


def test_the_table_is_drawn_to_the_width_of_a_terminal(lab, nginx):
    screen, terminal = os.openpty()
    with os.fdopen(screen, "rb", buffering=0) as display, os.fdopen(terminal, "rb"):
        termios.tcsetwinsize(terminal, (24, 80))
        script = f'exec env -u COLUMNS "$@" >{os.ttyname(terminal)}'
        with started(lab, ("sh", "-c", script, "sh"), "--pid", nginx.pid) as process:
            lab.connection(DIRECT).open().fetch()
            nginx.wait_until_idle()
            process.stop()
        os.set_blocking(screen, False)
        table = re.sub(r"\x1b\[[\d;]*[A-Za-z]", "", wait_for("the table", display.read).decode())

    assert "GET /" in table
    assert max(map(len, table.splitlines())) <= 80


def test_the_reader_holds_only_the_ring_and_its_outputs(lab, nginx):
    output = lab.folder("output") / "spans.jsonl"
    leak = ("sh", "-c", f'exec "$@" 8>>{output} 9</', "sh")
    with started(lab, leak, "--pid", nginx.pid, "--output", "/proc/self/fd/8") as process:
        reader = reader_of(process)
        held = {fd: name for fd, name in descriptors(reader).items() if fd not in (1, 2)}
        (ring,) = (fd for fd, name in held.items() if "bpf" in name)

        assert sorted(re.sub(r":\[\d+\]", "", name) for name in held.values()) == [
            *(str(output), "anon_inode:[eventpoll]", "anon_inode:[signalfd]"),
            *("anon_inode:bpf-map", "pipe", "pipe"),
        ]
        assert fields(f"/proc/{reader}/fdinfo/{ring}")["map_type"] == RING_MAP_TYPE

        # Its position, the shared page, and the events, which alone lie at an offset in their map.
        access = sorted((int(m[2], 16) > 0, m[1]) for m in bpf_mappings(reader))
        assert access == [(False, "rw-s"), (False, "rw-s"), (True, "r--s")]
        assert not any(int(mapping[2], 16) for mapping in bpf_mappings(process.pid))

        pipes = (fd for fd, name in held.items() if name.startswith("pipe"))
        flags = (int(fields(f"/proc/{reader}/fdinfo/{fd}")["flags"], 8) for fd in pipes)
        assert {each & os.O_ACCMODE for each in flags} == {os.O_RDONLY}
        process.stop()


def test_it_runs_as_another_user_with_just_the_capabilities_that_it_needs(lab, nginx):
    with started(lab, as_user_with(LEAST), "--pid", nginx.pid, "--output", "-") as process:
        response = lab.connection(DIRECT).open().fetch()
        reader = reader_of(process)

        # The kernel gives root the files of a process that may not be dumped or traced.
        assert Path(f"/proc/{reader}/mem").stat().st_uid == 0
        assert (status(reader)["Uid"].split()[0], status(reader)["Seccomp"]) == ("4321", "2")
        process.stop()

    assert "warning" not in process.stderr
    assert [span.trace_id for span in parse_spans(process.stdout)] == [response.trace_id]


def test_a_capability_whose_lack_would_hide_servers_is_named(lab, nginx):
    with started(lab, as_user_with(LEAST - {"sys_ptrace"}), "--pid", nginx.pid) as process:
        assert re.search(r"warning: .*\n.*CAP_SYS_PTRACE", process.stderr)


@pytest.mark.parametrize("whom", ["group", "reader"])
def test_an_interrupt_to_the_group_or_the_reader_flushes_and_counts_once(lab, nginx, whom):
    with started(lab, (), "--pid", nginx.pid, "--output", "-") as process:
        response = lab.connection(DIRECT).open().fetch()
        nginx.wait_until_idle()
        os.kill(-process.pid if whom == "group" else reader_of(process), signal.SIGINT)
        wait_for("the agent to end", lambda: process.ended)

    assert (process.status, process.stderr.count("counts:")) == (0, 1), process.stderr
    assert [span.trace_id for span in parse_spans(process.stdout)] == [response.trace_id]


def test_killing_the_parent_ends_even_a_stopped_reader_and_leaves_no_program(agent):
    programs = programs_of(agent.process)
    assert programs & loaded_programs()
    os.kill(reader_of(agent.process), signal.SIGSTOP)
    agent.kill()
    wait_for("the programs to go", lambda: not programs & loaded_programs())


@pytest.mark.parametrize(
    ("number", "message"), [(signal.SIGKILL, "signal 9"), (signal.SIGSYS, "seccomp")]
)
def test_the_readers_death_is_reported_and_ends_the_parent(lab, nginx, number, message):
    with started(lab, (), "--pid", nginx.pid) as process:
        programs = programs_of(process)
        os.kill(reader_of(process), number)
        wait_for("the agent to end", lambda: process.ended)

    assert (process.status, message in process.stderr) == (1, True), process.stderr
    wait_for("the programs to go", lambda: not programs & loaded_programs())


def test_a_stop_gives_up_on_an_output_that_nobody_reads(lab, nginx):
    fifo = lab.folder("output") / "fifo"
    os.mkfifo(fifo)
    with closing(os.fdopen(os.open(fifo, os.O_RDWR | os.O_NONBLOCK), "wb", buffering=0)) as pipe:
        while pipe.write(bytes(4096)):
            pass
        into_fifo = ("sh", "-c", f'exec "$@" >{fifo}', "sh")
        with started(lab, into_fifo, "--pid", nginx.pid, "--output", "-") as process:
            reader = reader_of(process)
            lab.connection(DIRECT).open().fetch()
            os.kill(process.pid, signal.SIGTERM)
            wait_for("the agent to end", lambda: process.ended, timeout_s=30)
            wait_for("the reader to end", lambda: not is_alive(reader))

    assert (process.status, "still blocked" in process.stderr) == (1, True), process.stderr
