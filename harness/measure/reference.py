"""A fixed piece of plain Python, timed before and after every sample, which shows how fast the core was just then.

It runs in the judge, where no contestant can slow it. Stored baselines are relative to it, so any change to the work
needs a new `groups.METHOD`.
"""

import math
import sys
import time
from collections.abc import Callable
from statistics import median
from typing import TypeVar

from harness.measure.sampling import on_core
from harness.system.cpu import usable_cores

T = TypeVar("T")

_CELLS = 64
_MOVES = [(cell * 27 % _CELLS, 1 if cell % 2 else -1) for cell in range(_CELLS)]
_RUNS = [[(cell + step * stride) % _CELLS for step in range(3)] for cell in range(_CELLS) for stride in (1, 8)]
_PASSES = 4
_MOST_CORES_TO_TRY = 4
_SAME_SPEED = 1.15
_CLOCK = time.perf_counter if sys.platform == "win32" else time.thread_time


class _Board:
    """Calls, attributes, lists and integers, as strategies use them."""

    def __init__(self) -> None:
        self.marks, self.bits = [0] * _CELLS, 0

    def play(self, cell: int, player: int) -> bool:
        self.marks[cell] = player
        self.bits ^= 1 << cell
        won = False
        for run in _RUNS[2 * cell], _RUNS[2 * cell + 1]:
            total = 0
            for other in run:
                total += self.marks[other]
            won |= abs(total) == len(run)
        return won


def time_on(core: int) -> float:
    seconds = []
    with on_core(core, stay=True):
        for _ in range(_PASSES):
            board, started = _Board(), _CLOCK()
            for cell, player in _MOVES:
                board.play(cell, player)
            seconds.append(_CLOCK() - started)
    return max(median(seconds[1:]), 1e-12)  # the first finds the caches cold


class Reference:
    """On a shared machine each core has slow spells of its own, from milliseconds to minutes long."""

    def __init__(self, time_on: Callable[[int], float] = time_on, cores: int | None = None) -> None:
        self._time_on, self._cores = time_on, min(cores or usable_cores(), _MOST_CORES_TO_TRY)
        self._core, self._best = 0, min(map(time_on, range(self._cores)))
        self._last: float | None = None

    def pause(self) -> None:
        """Until this is called, the time after one sample also serves as the time before the next."""
        self._last = None

    def beside(self, take: Callable[[int], T], tries: int = 1) -> tuple[T, float]:
        """What `take` gives on a core that is quick just now, and the reference's time there.

        It is taken again, up to so many times in all, if the core changed its speed meanwhile.
        """
        before = self._find_quick_core()
        self._last = None
        taken, after = take(self._core), self._time(self._core)
        self._last = after
        if tries > 1 and max(before, after) > _SAME_SPEED * min(before, after):
            return self.beside(take, tries - 1)
        return taken, math.sqrt(before * after)

    def _find_quick_core(self) -> float:
        found = []
        for step in range(self._cores):
            core = (self._core + step) % self._cores
            found.append((self._last if self._last and not step else self._time(core), core))
            if found[-1][0] < _SAME_SPEED * self._best:
                break
        seconds, self._core = min(found)
        return seconds

    def _time(self, core: int) -> float:
        seconds = self._time_on(core)
        self._best = min(self._best, seconds)
        return seconds
