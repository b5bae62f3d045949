"""The job that times contestants against each other: in shuffled rounds, from several processes each."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from contextvars import copy_context
from dataclasses import dataclass
from functools import partial
from itertools import combinations, count
from pathlib import Path
from random import Random

from harness.measure import sampling
from harness.measure.groups import GroupResult, TimingGroup
from harness.measure.records import SLOW_START_SECONDS, Record, TimedStrategy, results_of, schedule
from harness.measure.reference import Reference
from harness.measure.sampling import Sample
from harness.settings import Settings
from harness.stats import ranking
from harness.system.cpu import usable_cores
from harness.system.memory import MEGABYTE
from harness.terms import Verdict
from harness.workers import job_context
from harness.workers.job_context import Cancelled
from harness.workers.pool import WorkerPool
from harness.workers.worker import PastCap, Worker, WorkerFailure
from strategies import Game

_TRIES = 3
_MOST_BYTES_LEFT_BEHIND = 10 * MEGABYTE
_MOST_BYTES_OF_A_SPARE = 20 * MEGABYTE
"""A worker that has imported numba or numpy serves no other strategy, whose memory it would inflate."""
_LEEWAY = 3
"""Once work has come in under the cap, later samples get this much more, so that noise does not decide."""


@dataclass(frozen=True)
class TimingJob:
    """Groups that share their workers, and so their machine."""

    groups: tuple[TimingGroup, ...]
    settings: Settings

    def run(self) -> list[GroupResult]:
        return _TimingSession(self).run()


class _TimingSession:
    def __init__(self, job: TimingJob) -> None:
        self.job, self.settings = job, job.settings
        self.rng = Random(job.settings.seed)
        self.records = [self._records(group) for group in job.groups]
        self.pool = WorkerPool()
        self.workers: dict[TimedStrategy, Worker] = {}
        self.prepared: dict[TimedStrategy, tuple[Game, float]] = {}
        self.idle_bytes = 0
        self.reference = Reference()
        self.in_doubt: set[tuple[int, TimedStrategy]] = set()
        self.load_bytes: dict[TimedStrategy, int] = {}
        self.load_seconds: dict[TimedStrategy, float] = {}
        self.start_seconds: dict[TimedStrategy, float] = {}

    def run(self) -> list[GroupResult]:
        groups, process = self.job.groups, 0
        planned = max(group.effort.processes for group in groups)
        try:
            for process in count():
                self.in_doubt = self._in_doubt(process) if process >= planned else set()
                if process >= planned and not self.in_doubt:
                    break
                for index in range(len(groups)):
                    self._run_group(index, process)
                    self._release_workers(index)
                    job_context.report_progress((process + (index + 1) / len(groups)) / planned)
                for record in (record for own in self.records for record in own.values() if record.under_way):
                    record.processes.append(record.under_way)
                    record.under_way = []
        except Cancelled:
            if process < 2:
                raise
        finally:
            for worker in self.workers.values():
                worker.close()
            self.pool.close()
        return results_of(groups, self.records, is_complete=process >= planned)

    def _in_doubt(self, process: int) -> set[tuple[int, TimedStrategy]]:
        """Who is worth another process, and in which group."""
        groups = {index: group for index, group in enumerate(self.job.groups) if process < group.effort.most_processes}
        results = results_of([*groups.values()], [self.records[index] for index in groups], is_complete=False)
        found = set()
        for index, result in zip(groups, results, strict=True):
            records = self.records[index]
            timings = {
                timed: timing
                for timed, record in records.items()
                if record.schedule
                and process < record.schedule.most_processes
                and (timing := result.twin if timed[1] else result.timings.get(timed[0]))
                and timing.seconds
            }
            ranks = ranking.ranks_by_time(result.timings)
            for one, other in combinations(timings, 2):
                is_asked_about = any(records[each].contestant.effort.is_asked_about for each in (one, other))
                are_rivals = one[0] == other[0] or not (one[1] or other[1])
                are_parted = ranks.get(one[0]) != ranks.get(other[0])
                if is_asked_about and are_rivals and ranking.is_in_doubt(timings[one], timings[other], are_parted):
                    found |= {(index, one), (index, other)}
        return found

    @staticmethod
    def _records(group: TimingGroup) -> dict[TimedStrategy, Record]:
        records = {(contestant.name, False): Record(contestant) for contestant in group.contestants}
        return records | ({(group.control.name, True): Record(group.control)} if group.control else {})

    def _release_workers(self, index: int) -> None:
        for timed in self.records[index].keys() & self.workers.keys():
            if not any(timed in later for later in self.records[index + 1 :]):
                worker = self.workers.pop(timed)
                if self._extra_bytes(worker) > _MOST_BYTES_OF_A_SPARE:
                    worker.close()
                self.pool.give_back(worker)

    def _running(self, index: int, process: int, turn: int = 0) -> list[TimedStrategy]:
        effort, records = self.job.groups[index].effort, self.records[index]
        return [
            timed
            for timed, record in records.items()
            if (process < (record.schedule or effort).processes or (index, timed) in self.in_doubt)
            and turn < (record.schedule or effort).rounds
            and not (record.is_out or records[timed[0], False].is_out)
        ]

    def _run_group(self, index: int, process: int) -> None:
        group, records = self.job.groups[index], self.records[index]
        self._get_all_ready(index, self._running(index, process))
        self.reference.pause()
        for turn in range(group.effort.rounds):
            order = self._running(index, process, turn)
            self.rng.shuffle(order)
            for timed in order:
                with self._dropping_on_failure(index, timed):
                    self._take_sample(group, timed, records[timed])

    def _get_all_ready(self, index: int, running: list[TimedStrategy]) -> None:
        """On every core, and before the first sample is taken."""
        with ThreadPoolExecutor(usable_cores()) as threads:
            tasks = [threads.submit(copy_context().run, self._get_ready, index, timed) for timed in running]
        for task in tasks:
            task.result()

    def _get_ready(self, index: int, timed: TimedStrategy) -> None:
        group, record = self.job.groups[index], self.records[index][timed]
        with self._dropping_on_failure(index, timed):
            if not record.processes:
                self._clear(timed)
            worker = self._loaded(timed, record)
            worker.cap = self.settings.cap * (_LEEWAY if record.schedule else 1)
            if record.processes:
                self._prepare(timed, group.game)
            else:
                self._set_up(group, timed, record)
            if record.processes or group.memory_work:
                worker.call_patiently(sampling.begin, group.work, record.contestant.effort.is_asked_about)

    def _clear(self, timed: TimedStrategy) -> None:
        """Memory that an earlier group left behind must not count. Where a new worker is cheap, it gets one."""
        if (worker := self.workers.get(timed)) and worker.is_alive:
            _reset_peak(worker)
            is_cheap = all((own[timed].setup_seconds or 0) < SLOW_START_SECONDS for own in self.records if timed in own)
            if is_cheap and self._extra_bytes(worker) > self.load_bytes[timed] + _MOST_BYTES_LEFT_BEHIND:
                worker.close()

    def _loaded(self, timed: TimedStrategy, record: Record) -> Worker:
        """Each set of samples comes from a process that the strategy has not had before."""
        if timed not in self.workers or not self.workers[timed].is_alive:
            code = record.contestant.code
            self.workers[timed] = worker = self.pool.take(code, new_to_it=True) or Worker(self.settings)
            worker.code = code
            if worker.loaded or not self.idle_bytes:
                _reset_peak(worker)
                self.idle_bytes = self.idle_bytes or _peak_bytes(worker)
            self.prepared.pop(timed, None)
            self.load_seconds.setdefault(timed, worker.load(code))
            self.load_bytes.setdefault(timed, self._extra_bytes(worker))
        return self.workers[timed]

    def _prepare(self, timed: TimedStrategy, game: Game) -> float:
        """Returns the seconds that it took. Groups on the same game do not repeat it."""
        if timed not in self.prepared or self.prepared[timed][0] != game:
            self.prepared[timed] = game, self.workers[timed].prepare(game)
        return self.prepared[timed][1]

    def _extra_bytes(self, worker: Worker) -> int:
        """Its peak, beyond an idle worker."""
        return max(0, _peak_bytes(worker) - self.idle_bytes)

    def _set_up(self, group: TimingGroup, timed: TimedStrategy, record: Record) -> None:
        """The first time, when what it takes is measured."""
        worker = self.workers[timed]
        starting = self.load_seconds[timed] + self._prepare(timed, group.game)
        self.start_seconds.setdefault(timed, starting)
        work, is_asked_about = group.memory_work or group.work, record.contestant.effort.is_asked_about
        record.setup_seconds = starting + worker.call_patiently(sampling.begin, work, is_asked_about)
        if group.memory_work:
            worker.call(sampling.take, 1)
        self._note_memory(timed, record)

    def _note_memory(self, timed: TimedStrategy, record: Record) -> None:
        peak = max(self._extra_bytes(self.workers[timed]), self.load_bytes[timed])
        record.peak_memory_mb = round(peak / MEGABYTE, 1)

    def _take_sample(self, group: TimingGroup, timed: TimedStrategy, record: Record) -> None:
        """The very first pass shows how many make a sample, and for slow work is one itself."""
        worker = self.workers[timed]
        one_pass = partial(worker.call, sampling.take, 1)
        if not record.schedule or record.schedule.is_slow:
            sample, reference = self.reference.beside(one_pass)
            if not record.schedule:
                worker.cap = self.settings.cap * _LEEWAY
                if not group.memory_work:
                    self._note_memory(timed, record)
                record.schedule = schedule(group.effort, sample, one_pass, group.work.units, self.start_seconds[timed])
            if record.schedule.is_slow:
                record.under_way.append((sample, reference))
                return
        passes, warm_up, stay = record.schedule.passes, record.schedule.warm_up, record.schedule.stays_on_core

        def take(core: int) -> Sample:
            return worker.call(sampling.take, passes, core, warm_up, stay)

        record.under_way.append(self.reference.beside(take, _TRIES))

    @contextmanager
    def _dropping_on_failure(self, index: int, timed: TimedStrategy) -> Iterator[None]:
        """Drop a strategy that is too slow or fails, rather than end the job."""
        group, record = self.job.groups[index], self.records[index][timed]
        try:
            yield
        except (PastCap, WorkerFailure) as failure:
            self.workers[timed].close()
            record.is_out = True
            if isinstance(failure, PastCap):
                record.slower_than = group.work.bound(self.settings.cap)
            elif failure.verdict is Verdict.CRASHED:
                record.crash = str(failure)
                return
            for harder, later in zip(self.job.groups[index:], self.records[index:], strict=True):
                is_in_series = group.series is not None and harder.series == group.series
                if is_in_series and timed in later and not later[timed].schedule:
                    later[timed].is_out = True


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
