"""Progress for a search that may be silent for minutes."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from harness.console import progress

_BEAT_SECONDS = 1.0


@contextmanager
def steady_progress(title: str, total: float | None) -> Iterator[Callable[[float], None]]:
    """`console.progress`, which in a log also shows signs of life while nothing advances it."""
    finished, one_at_a_time = threading.Event(), threading.Lock()
    with progress(title, total) as advance:

        def step(amount: float) -> None:
            with one_at_a_time:
                advance(amount)

        def beat() -> None:
            while not finished.wait(_BEAT_SECONDS):
                step(0)

        heart = threading.Thread(target=beat, daemon=True)
        heart.start()
        try:
            yield step
        finally:
            finished.set()
            heart.join()
