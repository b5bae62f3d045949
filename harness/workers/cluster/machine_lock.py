"""A lock on one machine. Jobs share it, and a timing job holds it exclusively, whichever runs they belong to.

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
_ENTRY, _SLOT = "door", "seat-"
"""File names, which every release on the machine must agree on."""


@contextmanager
def hold(alone: bool, should_stop: Callable[[], bool]) -> Iterator[None]:
    """A job holds the entry lock only while it takes a slot. One that runs `alone` keeps it, and takes every slot."""
    folder = Path(tempfile.gettempdir(), f"mnk-harness-gate-{os.getuid() if hasattr(os, 'getuid') else 0}")
    folder.mkdir(mode=0o700, exist_ok=True)
    with ExitStack() as held:
        if alone:
            held.enter_context(_waiting_for(folder / _ENTRY, should_stop))
            for path in folder.glob(f"{_SLOT}*"):
                held.enter_context(_waiting_for(path, should_stop))
        else:
            with _waiting_for(folder / _ENTRY, should_stop):
                slots = (FileLock(folder / f"{_SLOT}{number}") for number in count())
                held.callback(next(filter(_take, slots)).release)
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
