"""No body, cookie, credential or query string leaves the agent, by any of its outputs."""

import secrets

import pytest

from lab.messages import Request
from lab.network import DIRECT
from lab.tls import HOST

PLACES = ("query", "cookie", "authorization", "proxy", "key", "referer", "body", "userinfo", "junk")
FRAGMENT = 8  # A leak of this many characters of a secret is found.


@pytest.fixture
def hidden():
    return {place: secrets.token_urlsafe(24) for place in PLACES}


def send_secrets(lab, hidden):
    """Returns how many requests were answered. The backend echoes each body and cookie."""
    headers = [
        ("Cookie", f"session={hidden['cookie']}"),
        ("Authorization", f"Bearer {hidden['authorization']}"),
        ("Proxy-Authorization", f"Basic {hidden['proxy']}"),
        ("X-Api-Key", hidden["key"]),
        ("Referer", f"https://{HOST}/reset?token={hidden['referer']}"),
    ]
    target, body = f"/login?echo=1&token={hidden['query']}", hidden["body"].encode() * 300
    plain = Request(target, "POST", headers, body)
    chunked = Request(f"{target}&chunked=1", "POST", headers, body, chunked=True)
    head, payload = plain.parts()
    deliveries = [
        (plain, [head + payload]),
        (chunked, [chunked.encode()]),
        *((plain, [head[:cut], head[cut:], payload]) for cut in range(1, len(head), 5)),
    ]

    connection = lab.connection(DIRECT).open()
    for request, pieces in deliveries:
        connection.send(*pieces)
        response = connection.receive(request)
        assert response.body == body
        assert hidden["cookie"] in response.headers["set-cookie"]

    lab.connection(DIRECT).open().fetch(Request(f"https://me:{hidden['userinfo']}@{HOST}/hello"))
    lab.connection(DIRECT).open().send(f"\0{hidden['junk']}\r\n\r\n".encode())
    return len(deliveries)


def leaks(hidden, content):
    return {
        place
        for place, secret in hidden.items()
        for start in range(len(secret) - FRAGMENT + 1)
        if secret[start : start + FRAGMENT].encode() in content
    }


def test_no_secret_reaches_the_output_the_recording_or_the_log(lab, nginx, hidden):
    recording = lab.folder("recording") / "events"
    agent = lab.agent("--pid", nginx.pid, "--phase-spans", "--record", recording)
    answered = send_secrets(lab, hidden)
    capture = agent.stop(after_spans=answered)

    assert [span.path for span in capture.spans].count("/login") == answered
    assert leaks(hidden, capture.output.read_bytes()) == set()
    assert leaks(hidden, recording.read_bytes()) == set()
    assert leaks(hidden, agent.process.stderr.encode()) == set()


def test_no_secret_reaches_the_live_table(lab, nginx, hidden):
    agent = lab.agent("--pid", nginx.pid, to_file=False)
    send_secrets(lab, hidden)
    agent.stop()

    assert "/login" in agent.process.stdout
    assert leaks(hidden, agent.process.stdout.encode()) == set()


def test_the_clients_address_is_cut_to_its_network(lab, agent):
    connection = lab.connection(DIRECT).open()
    connection.fetch()
    output = agent.stop(after_spans=1).output.read_text()

    assert "198.51.100.0/24" in output
    assert connection.tcp.getsockname()[0] not in output
