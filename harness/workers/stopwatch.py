"""Time that a process has had, so that a busy machine cannot make right code time out."""

import time
from contextlib import suppress

import psutil

_LONGER_THAN_A_TICK = 0.03
"""CPU time is counted in ticks, so a shorter lap may show none for a process that never stopped."""
_LEAST_SHARE_OF_A_CORE = 0.1


class Stopwatch:
    """While the process computes, it counts its CPU time; while it sleeps or waits, the wall clock."""

    def __init__(self, process: psutil.Process) -> None:
        self._process = process
        self._wall, self._cpu = time.monotonic(), self._cpu_seconds()

    def lap(self) -> float:
        wall, cpu = time.monotonic(), self._cpu_seconds()
        passed, computed = wall - self._wall, max(cpu - self._cpu, 0.0)
        self._wall, self._cpu = wall, cpu
        if not computed and passed < _LONGER_THAN_A_TICK:
            return passed
        return min(passed, computed) if self._wants_a_core(passed, computed) else passed

    def _cpu_seconds(self) -> float:
        with suppress(psutil.Error):
            return sum(self._process.cpu_times()[:2])
        return 0.0

    def _wants_a_core(self, passed: float, computed: float) -> bool:
        if not psutil.LINUX:  # on macOS and Windows, psutil calls a sleeping process running too
            return computed >= _LEAST_SHARE_OF_A_CORE * passed
        with suppress(psutil.Error):
            return self._process.status() == psutil.STATUS_RUNNING
        return False
