"""Other people's HTTP/2 clients give as many spans as nginx logs requests, and the same ones."""

import os
import shutil
from contextlib import closing

import pytest

from demo.okhttp import OkHttp
from lab import paths
from lab.messages import Request
from lab.network import DIRECT
from lab.nginx import STATUSES
from lab.process import Process

SYSTEM_PYTHON = "/usr/bin/python3"  # Debian's grpcio is outside the virtual environment.


@pytest.fixture(params=["h2", "h2c"])
def roomy(serve, request):
    """The ring holds all that the test sends, so the agent's speed does not matter."""
    return serve(request.param).trace("--ring-size", "64M")


def test_h2load_with_32_concurrent_streams(roomy):
    targets = [f"/status/{status}" for status in STATUSES]
    targets += ["/feed?bytes=40000&sleep_ms=5", roomy.nginx.add_file("photo", 100_000)]
    load = ("--requests=2000", "--clients=2", "--max-concurrent-streams=32")
    roomy.run_client("h2load", *load, *map(roomy.url, targets))
    capture = roomy.agent.stop(after_spans=2000)

    roomy.assert_as_logged(capture, 2000)
    streams = {
        (span.attributes["client.port"], span.attributes["throughline.http2.stream_id"])
        for span in capture.spans
    }
    assert {stream for _, stream in streams} == set(range(1, 2000, 2))
    assert len(streams) == 2000


def test_curl_with_a_large_upload_and_a_large_download(roomy):
    upload = roomy.lab.folder("upload") / "photo"
    upload.write_bytes(bytes(3_000_000))
    put, get = Request("/photos?status=201"), Request(roomy.nginx.add_file("film", 30_000_000))
    for request, options in ((put, ("--upload-file", upload)), (get, ())):
        roomy.run_client(
            *("curl", "--silent", "--show-error", "--http2-prior-knowledge", "--noproxy", "*"),
            *("--cacert", roomy.lab.certificate.path, "--output", os.devnull, *options),
            *("--header", f"traceparent: {request.traceparent}", roomy.url(request.target)),
        )
    capture = roomy.agent.stop(after_spans=2)

    roomy.assert_as_logged(capture, 2)
    assert capture.requests[put.trace_id].attributes["http.request.body.size"] == 3_000_000
    assert capture.requests[get.trace_id].attributes["http.response.body.size"] == 30_000_000


def test_okhttp_with_32_concurrent_calls(h2, unavailable):
    if not shutil.which("java") or not (paths.ROOT / "build/java/demo-client").is_dir():
        unavailable("the demo's OkHttp client is not built: run scripts/demo")
    targets = [
        f"/items/{n}?bytes={n * 999}&status={STATUSES[n % len(STATUSES)]}&sleep_ms={5 * (33 - n)}"
        for n in range(1, 34)
    ]
    with closing(OkHttp(h2.lab)) as okhttp:
        calls = okhttp.multiplex([h2.url(target) for target in targets])
    capture = h2.agent.stop(after_spans=len(calls))

    h2.assert_as_logged(capture, len(targets))
    assert len({span.attributes["client.port"] for span in capture.spans}) == 1
    assert {call.trace_id: (call.status, call.bytes) for call in calls} == {
        span.trace_id: (span.status, span.attributes["http.response.body.size"])
        for span in capture.spans
    }


@pytest.fixture
def grpc_shop(lab):
    command = lab.network.server.command(SYSTEM_PYTHON, "-m", "lab.grpc_shop", "serve")
    server = Process("grpc", command, lab.folder("grpc"))
    try:
        server.wait_to_say("ready")
        yield
    finally:
        server.kill()


@pytest.mark.usefixtures("grpc_shop")
def test_grpc_calls_have_their_method_and_the_status_that_the_client_got(http2):
    calls = {method: Request() for method in ("Get", "Find", "Watch", "Absent")}
    said = http2.run_client(
        *(SYSTEM_PYTHON, "-m", "lab.grpc_shop", "call", f"{DIRECT}:{http2.nginx.port}"),
        http2.lab.certificate.path if http2.settings.tls else "-",
        *(f"{method}={request.traceparent}" for method, request in calls.items()),
    )
    statuses = dict(zip(calls, map(int, said.split()), strict=True))
    capture = http2.agent.stop(after_spans=len(calls))

    assert statuses == {"Get": 0, "Find": 5, "Watch": 13, "Absent": 12}
    http2.assert_as_logged(capture, len(calls))
    keys = ("rpc.system", "rpc.service", "rpc.method", "rpc.grpc.status_code")
    spans = {method: capture.requests[request.trace_id] for method, request in calls.items()}
    for method, span in spans.items():
        expected = ["grpc", "lab.Shop", method, statuses[method]]
        assert [span.attributes.get(key) for key in keys] == expected
    # OpenTelemetry's conventions count NOT_FOUND as the caller's fault, and not the server's.
    assert {method for method, span in spans.items() if span.failed} == {"Watch", "Absent"}
    http2.assert_replays_alike(capture)


@pytest.mark.usefixtures("grpc_shop")
def test_a_grpc_status_is_read_from_trailers_and_from_a_lone_header_block(h2):
    headers = [("content-type", "application/grpc"), ("te", "trailers")]
    empty_message = bytes(5)
    client = h2.client()
    lone, trailed = client.send(
        *(
            Request(f"/lab.Shop/{name}", "POST", headers, empty_message)
            for name in ("Find", "Watch")
        )
    )
    capture = h2.assert_traced([client.receive(lone), client.receive(trailed)])

    assert (len(lone.blocks), len(trailed.blocks)) == (1, 2)
    for stream in (lone, trailed):
        attributes = capture.requests[stream.request.trace_id].attributes
        assert attributes["rpc.grpc.status_code"] == int(stream.blocks[-1]["grpc-status"])


def test_a_100_mb_download_fits_the_default_ring(http2):
    http2.run_client("h2load", "--requests=1", http2.url(http2.nginx.add_file("film", 100_000_000)))
    capture = http2.agent.stop(after_spans=1)

    http2.assert_as_logged(capture, 1)
    assert capture.spans[0].attributes["http.response.body.size"] == 100_000_000
