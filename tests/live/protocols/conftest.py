"""Stages by protocol: `serve` leaves the agent to be started, and the others have started it."""

from contextlib import ExitStack

import pytest

pytest.register_assert_rewrite("tests.live.protocols.stage")

from tests.live.protocols.stage import Stage  # noqa: E402


@pytest.fixture
def serve(lab):
    with ExitStack() as cleanup:
        yield lambda protocol, **settings: Stage(lab, cleanup, protocol, settings)


@pytest.fixture
def h2(serve):
    return serve("h2").trace()


@pytest.fixture(params=["h2", "h2c"])
def http2(serve, request):
    return serve(request.param).trace()
