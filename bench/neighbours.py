"""What a busy nginx pays while the agent traces another, idle one in the same namespace."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager

from bench.load import Load, Run, loading
from bench.rounds import added_us, added_with_client_us, interleave, print_ratio, print_table
from bench.tracers import Bare, Throughline
from lab.nginx import PORT, Nginx, Settings, installed_nginx
from lab.testbed import Testbed
from lab.tls import PrivateOpenSsl

_OWN = "has its own libssl"
_SHARED = "shares the target's libssl"

GOALS = {_OWN: 0.05, _SHARED: None}

# The effect is smaller than the host's drift over seconds, so windows are short and many.
_WARM_UP_MS = 30
_WINDOW_MS = 150


def report(lab: Testbed, count: int) -> None:
    with lab.scope(), ExitStack() as stack:
        target = lab.nginx().start()
        servers = {
            _OWN: stack.enter_context(_with_own_libssl(lab, _settings(PORT + 1))),
            _SHARED: lab.nginx(_settings(PORT + 2)).start(),
        }
        loads = {kind: stack.enter_context(loading(lab, nginx)) for kind, nginx in servers.items()}
        results = interleave(
            "neighbours", count, ("bare", "agent"), lambda name: _run(lab, name, target, loads)
        )

    for kind, goal in GOALS.items():
        rounds = [{design: runs[kind] for design, runs in result.items()} for result in results]
        print(f"\nAn nginx that is not the target, and {kind}.")
        print_table(rounds, "nginx")
        print("\nAdded per request, in units of its own CPU per request when bare:")
        inner = (added_us(runs) / runs["bare"].server_us for runs in rounds)
        whole = (added_with_client_us(runs) / runs["bare"].server_us for runs in rounds)
        print_ratio("server and tracer", inner, goal)
        print_ratio("with the client", whole)
    print("In every round the agent wrote no span for either.")


def _settings(port: int) -> Settings:
    return Settings(ports=(port,), access_log=False)


@contextmanager
def _with_own_libssl(lab: Testbed, settings: Settings) -> Iterator[Nginx]:
    folder = lab.folder("nginx")
    openssl = PrivateOpenSsl(installed_nginx(), folder / "openssl")
    with closing(Nginx(lab.network.server, folder, lab.certificate, openssl, settings)) as nginx:
        yield nginx.start()


def _run(lab: Testbed, design: str, target: Nginx, loads: dict[str, Load]) -> dict[str, Run]:
    with lab.scope():
        tracer = Throughline(lab, target) if design == "agent" else Bare(lab, target)
        runs = {
            kind: load.measure(tracer.pids, _WARM_UP_MS, _WINDOW_MS) for kind, load in loads.items()
        }
        tracer.stop(requests=0)
    return runs
