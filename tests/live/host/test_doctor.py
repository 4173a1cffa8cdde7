"""`doctor`, which sees only the lab's pid namespace here."""

from lab.nginx import Settings
from tests.live.commands import NOBODY, hiding, run_agent
from tests.live.host.observing import doctor
from tests.live.host.programs import running


def test_a_fit_host_passes_and_a_server_is_listed_once(lab):
    nginx = lab.nginx(Settings(ports=(9443, 443), workers=2)).start()
    checks, hooks, (server,) = doctor(lab, "--pid", nginx.pid)

    assert {name: check["status"] for name, check in checks.items()} == dict.fromkeys(
        ("kernel", "btf", "privileges", "programs", "servers"), "ok"
    )
    assert "TLS" in [hook["name"] for hook in hooks]
    keys = ("name", "pid", "processes", "ports", "reads")
    assert [server[key] for key in keys] == [str(nginx.exe), nginx.pid, 3, [443, 9443], "tls"]
    assert [file["path"] for file in server["files"]] == [str(lab.openssl.libssl)]


def test_without_a_target_every_server_is_listed(lab, nginx, build):
    stripped = lab.server(running(build.stripped))
    by_pid = {server["pid"]: server for server in doctor(lab)[2]}

    assert by_pid[nginx.pid]["status"] == "ok"
    keys = ("status", "reads", "obstacle")
    assert [by_pid[stripped.pid][key] for key in keys] == ["limited", "connections", "stripped"]


def test_the_text_says_what_is_missing_and_how_to_get_it(lab, build):
    stripped = lab.server(running(build.stripped))
    before = run_agent(lab, "doctor", "--port", stripped.port).stdout
    after = run_agent(lab, "doctor", "--port", stripped.port, "--tls-symbols", build.debug).stdout

    assert f"limited  {stripped.exe} (pid {stripped.pid}) on port {stripped.port}\n" in before
    assert "pass --tls-symbols FILE" in before
    assert f"ok       {stripped.exe}" in after
    assert f"by the symbols of {build.debug}" in after


def test_rustls_is_known_by_the_paths_that_rust_leaves_in_a_program(lab, build):
    program = lab.folder("rust") / "program"
    own, rusts = b"ssl/ssl_lib.c", b"/rustls-0.23/"
    program.write_bytes(build.stripped.read_bytes().replace(own, rusts))
    program.chmod(0o755)
    _, _, (server,) = doctor(lab, "--pid", lab.server(running(program)).pid)
    assert server["obstacle"] == "rustls"


def test_no_tls_is_reported_as_plaintext(lab, nginx):
    _, _, (server,) = doctor(lab, "--pid", nginx.pid, "--no-tls")
    assert (server["reads"], server["files"]) == ("plaintext", [])


def test_without_root_it_says_what_is_lacking_and_examines_the_users_own_server(lab, build):
    class Unprivileged(running(build.whole)):
        def _install(self):
            key = self.site.folder / "key.pem"
            key.write_bytes(lab.certificate.key.read_bytes())
            return [*NOBODY, *super()._install()[:-1], key]

    own = lab.server(Unprivileged)
    checks, hooks, (server,) = doctor(lab, status=1, unprivileged=True)

    assert (checks["btf"]["status"], checks["privileges"]["status"], hooks) == ("ok", "failed", [])
    assert "CAP_BPF" in checks["privileges"]["detail"]
    assert "hidden" in checks["servers"]["remedy"]
    assert (server["pid"], server["reads"]) == (own.pid, "tls")


def test_a_kernel_without_btf_fails(lab):
    checks, _, _ = doctor(lab, "--port", 443, status=1, wrapper=hiding("/sys/kernel/btf"))
    assert checks["btf"]["status"] == "failed"
    assert "CONFIG_DEBUG_INFO_BTF" in checks["btf"]["remedy"]
