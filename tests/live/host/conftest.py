from contextlib import ExitStack, closing

import pytest

pytest.register_assert_rewrite("tests.live.host.observing")

from tests.live.host.programs import Build, Container  # noqa: E402


@pytest.fixture(scope="session")
def build(testbed):
    return Build(testbed.folder("build"))


@pytest.fixture
def start_container(lab):
    with ExitStack() as cleanup:

        def start(image, cgroup=""):
            container = cleanup.enter_context(closing(Container(lab, image, cgroup)))
            return container.wait_until_listening()

        yield start
