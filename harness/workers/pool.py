"""Workers that have run only built-in code, kept for the next check: starting one costs more than most checks."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from harness.loading.contestant import Code
from harness.settings import Settings
from harness.workers.worker import Worker, start
from strategies import Game

_MOST_BYTES_TO_SHARE = 100 * 2**20
"""A larger worker has loaded numba, which took seconds. It is kept from other code, which may end it at a cap."""


class WorkerPool:
    """For one run, whose workers all have the same limits."""

    def __init__(self) -> None:
        self._idle: list[Worker] = []
        self._lock = threading.Lock()

    def take(self, code: Code) -> Worker | None:
        """An idle worker, by preference one that has already loaded this code."""
        with self._lock:
            fit = [each for each in self._idle if each.code == code] or [
                each for each in self._idle if each.peak_bytes < _MOST_BYTES_TO_SHARE
            ]
            if worker := max(fit, key=lambda each: code in each.loaded, default=None):
                self._idle.remove(worker)
            return worker

    def keep(self, worker: Worker) -> None:
        with self._lock:
            self._idle.append(worker)

    def close(self) -> None:
        with self._lock:
            idle, self._idle = self._idle, []
        for worker in idle:
            worker.close()


current: ContextVar[WorkerPool | None] = ContextVar("worker_pool", default=None)


@contextmanager
def borrowed(code: Code, game: Game, settings: Settings) -> Iterator[Worker]:
    """Like `start`. A user's code always gets a process of its own."""
    pool = current.get() if code.is_built_in else None
    worker = start(code, game, settings, pool.take(code) if pool else None)
    try:
        yield worker
    except BaseException:
        worker.close()
        raise
    if pool and worker.is_alive:
        pool.keep(worker)
    else:
        worker.close()
