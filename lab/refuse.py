"""Makes this kernel seem an older or a stricter one, to the agent. refuse.c lists the names."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from unittest import mock

from lab import paths


@contextmanager
def refusing(*names: str) -> Iterator[None]:
    """Applies to the programs that are started meanwhile."""
    library = paths.BUILD / "lab/refuse.so"
    with mock.patch.dict(os.environ, LD_PRELOAD=str(library), THROUGHLINE_REFUSE=" ".join(names)):
        yield
