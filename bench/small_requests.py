"""What a small request to nginx costs under the agent, and under the textbook design."""

from collections.abc import Callable

from bench.load import CONNECTIONS, Run, loading
from bench.rounds import added_inside_us, interleave, print_ratio, print_shares, print_table
from bench.tracers import Bare, Textbook, Throughline, Tracer
from lab.nginx import Nginx, Settings
from lab.testbed import Testbed

GOAL_OF_TEXTBOOK = 1 / 10
GOAL_INSIDE = 0.5

_WARM_UP_MS = 400

_DESIGNS: dict[str, Callable[[Testbed, Nginx], Tracer]] = {
    "bare": Bare,
    "agent": Throughline,
    "textbook": Textbook,
}


def report(lab: Testbed, count: int, seconds: int) -> None:
    rounds = interleave("requests", count, list(_DESIGNS), lambda name: _run(lab, name, seconds))

    print(f"\nOne nginx worker, TLS keep-alive, a 13-byte reply, {CONNECTIONS} connections.")
    print_table(rounds, "nginx")
    print("\nThe agent's added CPU as a share of the textbook design's:")
    print_shares(rounds, "textbook", GOAL_OF_TEXTBOOK)
    print("In units of bare nginx's CPU per request:")
    inside = (added_inside_us(runs) / runs["bare"].server_us for runs in rounds)
    print_ratio("added inside nginx", inside, GOAL_INSIDE)
    print("In every round the agent wrote one span per request and lost no event.")


def _run(lab: Testbed, design: str, seconds: int) -> Run:
    with lab.scope():
        nginx = lab.nginx(Settings(access_log=False)).start()
        tracer = _DESIGNS[design](lab, nginx)
        with loading(lab, nginx) as load:
            run = load.measure(tracer.pids, _WARM_UP_MS, seconds * 1000)
        nginx.wait_until_idle()
        tracer.stop(nginx.requests_served())
    return run
