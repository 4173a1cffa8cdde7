"""Where the agent finds the TLS functions of a program that has OpenSSL linked in."""

import os

import pytest

from lab.process import run
from tests.live.checks import assert_one_span_each
from tests.live.commands import run_agent
from tests.live.host.observing import assert_traced, doctor, is_probed
from tests.live.host.programs import PORT, add_file, make_image, running


@pytest.fixture
def stripped(lab, build):
    return lab.server(running(build.stripped))


@pytest.fixture
def host_debug_folder(lab):
    """Lays a folder over /usr/lib, in the lab's mount namespace alone."""
    layer = lab.folder("layer")

    def mount():
        run(
            "mount",
            "-t",
            "overlay",
            "overlay",
            "-o",
            f"lowerdir={layer}/usr/lib:/usr/lib",
            "/usr/lib",
        )

    yield layer, mount
    run("umount", "--lazy", "/usr/lib")


def test_symtab_is_enough(lab, build):
    server = lab.server(running(build.whole))
    assert_traced(lab, lab.agent("--pid", server.pid), PORT)


def test_a_stripped_server_is_left_alone_with_the_cause_and_the_way_out(lab, stripped):
    message = lab.agent("--pid", stripped.pid).process.stderr
    assert f"cannot trace TLS in {stripped.exe} (pid {stripped.pid}): it is stripped" in message
    assert "--tls-symbols FILE" in message
    assert not is_probed(stripped.pid, stripped.exe)


def test_symbols_come_from_the_file_that_is_given(lab, build, stripped):
    agent = lab.agent("--pid", stripped.pid, "--tls-symbols", build.debug)
    assert is_probed(stripped.pid, stripped.exe)
    assert_traced(lab, agent, PORT)


def test_symbols_of_another_build_are_refused(lab, build, stripped):
    other = lab.folder("other") / "debug"
    other_id = bytes.fromhex(build.id)[::-1]
    other.write_bytes(build.debug.read_bytes().replace(bytes.fromhex(build.id), other_id))

    message = lab.agent("--pid", stripped.pid, "--tls-symbols", other).process.stderr
    assert all(part in message for part in (f"{other} is refused", other_id.hex(), build.id))
    assert not is_probed(stripped.pid, stripped.exe)


def test_a_file_that_could_never_serve_is_an_error(lab, build, stripped):
    for file, cause in [
        (build.stripped, "no SSL_read symbol"),
        (lab.certificate.path, "not a 64-bit ELF file"),
        (build.debug.with_name("absent"), "No such file"),
    ]:
        done = run_agent(lab, "--pid", stripped.pid, "--tls-symbols", file)
        assert (done.returncode, cause in done.stderr) == (1, True), done.stderr


def test_the_hosts_debug_file_serves_a_container(lab, build, start_container, host_debug_folder):
    container = start_container(make_image(lab, build.stripped))
    layer, mount = host_debug_folder
    add_file(layer, build.debug_path, build.debug)
    mount()
    agent = lab.agent("--pid", container.pid)
    response = container.fetch()
    assert_one_span_each(agent.stop(after_spans=1), [response])


def test_a_containers_own_debug_file_is_found(lab, build, start_container):
    image = make_image(lab, build.stripped)
    add_file(image, "symbols", build.debug)
    (image / build.debug_path).parent.mkdir(parents=True)
    (image / build.debug_path).symlink_to("/symbols")
    container = start_container(image)
    agent = lab.agent("--pid", container.pid)
    response = container.fetch()
    assert_one_span_each(agent.stop(after_spans=1), [response])


@pytest.mark.parametrize("fault", ["shifted", "pipe", "link to the host"])
def test_a_containers_bad_debug_file_is_not_used(lab, build, start_container, fault):
    image = make_image(lab, build.stripped)
    debug = image / build.debug_path
    debug.parent.mkdir(parents=True)
    if fault == "shifted":
        run("objcopy", "--change-section-address", ".text+1", build.debug, debug)
    elif fault == "pipe":
        os.mkfifo(debug)
    else:
        debug.symlink_to(build.debug)
    _, _, (server,) = doctor(lab, "--pid", start_container(image).pid)
    assert (server["obstacle"], server["files"]) == ("stripped", [])


def test_no_tls_leaves_the_library_untouched_and_warns_of_nothing(lab, nginx):
    agent = lab.agent("--pid", nginx.pid, "--no-tls")
    assert not is_probed(nginx.workers[0], lab.openssl.libssl)
    assert "warning" not in agent.process.stderr
