"""Taking turns on one machine: jobs share it, but a timing job has it alone, whichever runs they belong to.

These are file locks, which the system frees when their holder dies.
"""

import os
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from harness.workers.job_context import Cancelled

_POLL_SECONDS = 0.05


@contextmanager
def turn(alone: bool, should_stop: Callable[[], bool]) -> Iterator[None]:
    """A job comes through the door and takes a seat. One that runs `alone` keeps the door, and waits for every seat."""
    folder = Path(tempfile.gettempdir(), f"mnk-harness-gate-{os.getuid() if hasattr(os, 'getuid') else 0}")
    folder.mkdir(mode=0o700, exist_ok=True)
    with ExitStack() as held:
        if alone:
            held.enter_context(_waiting_for(folder / "door", should_stop))
            for path in folder.glob("seat-*"):
                held.enter_context(_waiting_for(path, should_stop))
        else:
            with _waiting_for(folder / "door", should_stop):
                seats = (FileLock(folder / f"seat-{number}") for number in count())
                held.callback(next(filter(_take, seats)).release)
        yield


@contextmanager
def _waiting_for(path: Path, should_stop: Callable[[], bool]) -> Iterator[None]:
    lock = FileLock(path)
    while not _take(lock):
        if should_stop():
            raise Cancelled
        time.sleep(_POLL_SECONDS)
    try:
        yield
    finally:
        lock.release()


def _take(lock: BaseFileLock) -> bool:
    try:
        lock.acquire(blocking=False)
    except Timeout:
        return False
    return True
