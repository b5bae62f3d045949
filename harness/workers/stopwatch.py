"""Time that a worker has had, so that a busy machine cannot make right code time out."""

import time
from collections.abc import Collection
from contextlib import suppress

import psutil

_LONGER_THAN_A_TICK = 0.03
"""CPU time is counted in ticks, so a shorter lap may show none for a process that never stopped."""
_LEAST_SHARE_OF_A_CORE = 0.1


class Stopwatch:
    """While any of the processes computes, it counts their CPU time; while all sleep or wait, the wall clock."""

    def __init__(self) -> None:
        self._wall = time.monotonic()
        self._cpu: dict[int, float] = {}

    def wall_lap(self) -> float:
        """A lap that costs no look at a process."""
        earlier, self._wall = self._wall, time.monotonic()
        return self._wall - earlier

    def lap(self, processes: Collection[psutil.Process]) -> float:
        """A process's CPU time counts from the end of the first lap that it is in."""
        passed, computed = self.wall_lap(), 0.0
        for process in processes:
            with suppress(psutil.Error):
                seconds = sum(process.cpu_times()[:2])
                computed += seconds - self._cpu.get(process.pid, seconds)
                self._cpu[process.pid] = seconds
        if not computed and passed < _LONGER_THAN_A_TICK:
            return passed
        if psutil.LINUX:
            wants_a_core = any(map(_is_runnable, processes))
        else:  # on macOS and Windows, psutil calls a sleeping process running too
            wants_a_core = computed >= _LEAST_SHARE_OF_A_CORE * passed
        return min(passed, computed) if wants_a_core else passed


def _is_runnable(process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        return process.status() == psutil.STATUS_RUNNING or any(
            psutil.Process(thread.id).status() == psutil.STATUS_RUNNING for thread in process.threads()
        )
    return False
