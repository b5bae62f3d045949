"""Workers that have run only built-in code, kept for the next check: starting one costs more than most checks."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from harness.loading.contestant import Code
from harness.settings import Settings
from harness.workers.worker import Worker, start
from strategies import Game


class WorkerPool:
    """For one run, whose workers all have the same limits."""

    def __init__(self) -> None:
        self._idle: list[Worker] = []
        self._lock = threading.Lock()

    def take(self, code: Code | None = None) -> Worker | None:
        """An idle worker, by preference one that has already loaded this code."""
        with self._lock:
            self._idle.sort(key=lambda worker: code in worker.loaded)
            return self._idle.pop() if self._idle else None

    def keep(self, worker: Worker) -> None:
        with self._lock:
            self._idle.append(worker)

    def close(self) -> None:
        while worker := self.take():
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
