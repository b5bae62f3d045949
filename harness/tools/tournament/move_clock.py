"""The time that a move took, without what it lost in waiting for a core. This runs in a worker."""

import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from operator import sub
from typing import NamedTuple, TypeVar

T = TypeVar("T")
_NOTICEABLE = 0.001
_INSTANT = 0.0001
"""A move as quick as this has hardly waited for a core, and asking the system would take as long again."""


class Usage(NamedTuple):
    computed: float
    """By the worker and the programs that it started."""
    computed_elsewhere: float
    """The part of that which was done by other threads, or by programs that have ended."""
    queued: float
    """Spent waiting for a core."""
    sleeps: int


class MoveClock:
    """It follows the programs that the worker has running when it is made. Only Linux says how long they queue."""

    def __init__(self) -> None:
        self._programs = _descendants()

    def time(self, move: Callable[[], T]) -> tuple[T, float]:
        before, started = self._usage(), time.perf_counter()
        answer = move()
        wall = time.perf_counter() - started
        if wall < _INSTANT:
            return answer, wall
        return answer, charge(wall, Usage._make(map(sub, self._usage(), before)))

    def _usage(self) -> Usage:
        times = os.times()
        own = time.process_time() + times.children_user + times.children_system
        if sys.platform != "linux":
            return Usage(own, own - time.thread_time(), 0.0, time.perf_counter_ns())  # any move may have slept
        import resource

        elsewhere, sleeps = own - time.thread_time(), resource.getrusage(resource.RUSAGE_THREAD).ru_nvcsw
        ran, queued = 0, 0
        with suppress(OSError):
            queued = int(os.pread(_own_statistics(), 100, 0).split()[1])
        for pid in self._programs:
            with suppress(OSError, IndexError):
                for thread in os.listdir(f"/proc/{pid}/task"):
                    with open(f"/proc/{pid}/task/{thread}/schedstat", "rb", buffering=0) as file:
                        nanoseconds = file.read(100).split()
                    ran, queued = ran + int(nanoseconds[0]), queued + int(nanoseconds[1])
        return Usage(own + ran / 1e9, elsewhere, queued / 1e9, sleeps)


def charge(wall: float, used: Usage) -> float:
    """Time asleep counts, unless it was spent waiting for threads or programs whose queueing is not known."""
    computing = max(0.0, min(wall, used.computed))
    if not used.sleeps or used.computed_elsewhere > _NOTICEABLE:
        return computing
    return max(computing, min(wall, wall - used.queued))


@cache
def _own_statistics() -> int:
    """Kept open, as opening it takes longer than an instant player's move."""
    return os.open("/proc/thread-self/schedstat", os.O_RDONLY)


def _descendants() -> list[int]:
    if sys.platform != "linux":
        return []
    try:
        os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)  # far cheaper than looking at every process
    except ChildProcessError:
        return []
    import psutil

    return [child.pid for child in psutil.Process().children(recursive=True)]
