"""The workers of a timing job. Starting one takes longer than its samples, so built-in code shares them."""

import threading
from collections.abc import Collection
from dataclasses import replace

from harness.loading.contestant import Code
from harness.measure import memory, sampling
from harness.measure.records import TimedStrategy
from harness.settings import Settings
from harness.system.cpu import usable_cores
from harness.system.memory import MEGABYTE
from harness.workers.worker import Worker
from strategies import Game

_MOST_BYTES_OF_A_SPARE = 20 * MEGABYTE
"""Beyond an idle worker. One that has imported numba or numpy is not kept."""


class Processes:
    """Each timed strategy gets a worker that it has not yet had, and that has run no other code of the user's."""

    def __init__(self, settings: Settings) -> None:
        self.in_use: dict[TimedStrategy, Worker] = {}
        self._settings, self._lock = settings, threading.Lock()
        self._spares: list[Worker] = []
        self._prepared: dict[Worker, tuple[Game, float]] = {}
        self._idle_bytes = 0

    def start(self, key: TimedStrategy, code: Code) -> Worker:
        """Nothing is loaded yet."""
        with self._lock:
            fit = [each for each in self._spares if _may_serve(each, code)]
            if spare := max(fit, key=lambda each: bool(each.loaded), default=None):
                self._spares.remove(spare)
        self.in_use[key] = worker = spare or Worker(self._settings)
        worker.code = code
        if worker.loaded or not self._idle_bytes:
            self.clear(worker)
            self._idle_bytes = self._idle_bytes or memory.peak_bytes(worker)
        return worker

    def start_ahead(self) -> None:
        """Start a worker for the next time that a user's code needs one."""
        worker = Worker(self._settings)
        try:
            worker.call_patiently(sampling.end)
        finally:
            self._spares.append(worker)  # not before, or another thread might take it in the middle of the call

    def would_leave_a_core_idle(self, codes: Collection[Code]) -> bool:
        """Would new workers for these mean waiting for a single start?"""
        started_ahead = sum(not each.loaded for each in self._spares)
        return sum(not code.is_built_in for code in codes) - started_ahead == 1 < usable_cores()

    def prepare(self, worker: Worker, game: Game) -> float:
        """Returns the seconds that it took. Groups on the same game do not repeat it."""
        if worker not in self._prepared or self._prepared[worker][0] != game:
            self._prepared[worker] = game, worker.prepare(game)
        return self._prepared[worker][1]

    @staticmethod
    def clear(worker: Worker) -> None:
        """Free what the last workload held, and measure the peak from now on."""
        worker.call_patiently(sampling.end)
        memory.forget_peak(worker)

    def extra_bytes(self, worker: Worker) -> int:
        """Its peak, beyond an idle worker."""
        return max(0, memory.peak_bytes(worker) - self._idle_bytes)

    def release(self, key: TimedStrategy) -> None:
        worker = self.in_use.pop(key)
        self._prepared.pop(worker, None)
        may_serve_another = worker.loaded and _users_part(worker.loaded[-1]) != worker.code
        if worker.is_alive and may_serve_another and self.extra_bytes(worker) < _MOST_BYTES_OF_A_SPARE:
            self._spares.append(worker)
        else:
            worker.close()

    def close(self) -> None:
        for worker in *self.in_use.values(), *self._spares:
            worker.close()


def _may_serve(spare: Worker, code: Code) -> bool:
    if not spare.loaded:
        return not code.is_built_in
    return _users_part(spare.loaded[-1]) == _users_part(code) and code not in spare.loaded


def _users_part(code: Code) -> Code | None:
    """Our searches on one win check of the user's may take turns in a worker."""
    if code.is_built_in:
        return None
    return code.check if replace(code, check=None).is_built_in else code
