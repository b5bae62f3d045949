"""A worker's heartbeat, kept in memory that the judge can read even after the worker has died."""

import mmap
from pathlib import Path

CASE, BEATS, CAPPED = range(3)
"""The slots: which case is under way, a count of calls, and whether the timing cap applies just now."""
SIZE = 3 * 8

slots = memoryview(bytearray(SIZE)).cast("q")  # private, until a worker shares it


def open_slots(path: Path) -> mmap.mmap:
    with path.open("r+b") as file:
        return mmap.mmap(file.fileno(), SIZE)


def share(path: Path) -> None:
    global slots
    slots = memoryview(open_slots(path)).cast("q")


def beat() -> None:
    """Start the time limit for one call afresh."""
    slots[BEATS] += 1
