"""The workers of one timing job: one for each strategy that is being timed, and what starting it cost."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from harness.loading.contestant import Code
from harness.measure import sampling
from harness.measure.records import TimedStrategy
from harness.settings import Settings
from harness.system.memory import MEGABYTE
from harness.workers.pool import WorkerPool
from harness.workers.worker import Worker
from strategies import Game

_MOST_BYTES_LEFT_BEHIND = 10 * MEGABYTE
_MOST_BYTES_OF_A_SPARE = 20 * MEGABYTE
"""A worker that has imported numba or numpy serves no other strategy, whose memory it would inflate."""


@dataclass(frozen=True)
class _Loading:
    """What a strategy took to load in its first worker."""

    seconds: float
    bytes: int


class TimingWorkers(dict[TimedStrategy, Worker]):
    def __init__(self, settings: Settings) -> None:
        self._settings, self._spares = settings, WorkerPool()
        self._idle_bytes = 0
        self._loading: dict[TimedStrategy, _Loading] = {}
        self._prepared: dict[TimedStrategy, tuple[Game, float]] = {}

    def load(self, timed: TimedStrategy, code: Code) -> Worker:
        """The strategy's worker. If it has none, it gets a process that it has not had before."""
        if timed not in self or not self[timed].is_alive:
            self[timed] = worker = self._spares.take(code, new_to_it=True) or Worker(self._settings)
            worker.code = code
            if worker.loaded or not self._idle_bytes:
                _reset_peak(worker)
                self._idle_bytes = self._idle_bytes or _peak_bytes(worker)
            self._prepared.pop(timed, None)
            self._loading.setdefault(timed, _Loading(worker.load(code), self._extra_bytes(worker)))
        return self[timed]

    def prepare(self, timed: TimedStrategy, game: Game) -> float:
        """Returns the seconds of loading and preparing together. Groups on the same game do not repeat it."""
        if timed not in self._prepared or self._prepared[timed][0] != game:
            self._prepared[timed] = game, self[timed].prepare(game)
        return self._loading[timed].seconds + self._prepared[timed][1]

    def forget_memory(self, timed: TimedStrategy, may_replace: bool) -> None:
        """Memory that an earlier group left behind must not count. If much stays, the worker may be replaced."""
        if (worker := self.get(timed)) and worker.is_alive:
            _reset_peak(worker)
            if may_replace and self._extra_bytes(worker) > self._loading[timed].bytes + _MOST_BYTES_LEFT_BEHIND:
                worker.close()

    def peak_memory_mb(self, timed: TimedStrategy) -> float:
        return round(max(self._extra_bytes(self[timed]), self._loading[timed].bytes) / MEGABYTE, 1)

    def release(self, timed: TimedStrategy) -> None:
        """The strategy is done with this process, which may serve another."""
        worker = self.pop(timed)
        if self._extra_bytes(worker) > _MOST_BYTES_OF_A_SPARE:
            worker.close()
        self._spares.give_back(worker)

    def close(self) -> None:
        for worker in self.values():
            worker.close()
        self._spares.close()

    def _extra_bytes(self, worker: Worker) -> int:
        """Its peak, beyond an idle worker."""
        return max(0, _peak_bytes(worker) - self._idle_bytes)


def _peak_bytes(worker: Worker) -> int:
    """Polling sees the worker's children too. Linux also keeps the highest mark, which no short peak escapes."""
    return max(worker.peak_bytes, high_water_bytes(worker.pid))


def high_water_bytes(pid: int) -> int:
    """0 outside Linux, and for a process that has ended."""
    with suppress(OSError, IndexError):
        return 1024 * int(Path(f"/proc/{pid}/status").read_bytes().partition(b"VmHWM:")[2].split()[0])
    return 0


def _reset_peak(worker: Worker) -> None:
    """Free what the last workload held, and measure the peak from now on."""
    worker.call_patiently(sampling.end)
    worker.peak_bytes = 0
    with suppress(OSError):
        Path(f"/proc/{worker.pid}/clear_refs").write_text("5")
