"""Keeping Python's garbage collector away from what is imported."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_OBJECTS_BETWEEN_COLLECTIONS = 100_000


@contextmanager
def collecting_rarely() -> Iterator[None]:
    """For work that makes many objects and little garbage. What it made is never scanned afterwards, even at exit.

    Scanning the objects of numba and matplotlib, as they load, takes a third as long again as loading them.
    """
    thresholds = gc.get_threshold()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.freeze()
        gc.set_threshold(*thresholds)
