"""The job that times contestants against each other: in shuffled rounds, from several processes each."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from dataclasses import dataclass
from functools import partial
from itertools import combinations, count
from random import Random

from harness.measure import sampling
from harness.measure.groups import GroupResult, TimingGroup
from harness.measure.records import SLOW_START_SECONDS, TimedStrategy, TimingRecord, results_of, schedule
from harness.measure.reference import Reference
from harness.measure.sampling import Sample
from harness.measure.timing_workers import TimingWorkers
from harness.settings import Settings
from harness.stats import ranking
from harness.system.cpu import usable_cores
from harness.terms import Verdict
from harness.workers import job_context
from harness.workers.job_context import Cancelled
from harness.workers.worker import PastCap, WorkerFailure

_TRIES = 3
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
        self.workers = TimingWorkers(job.settings)
        self.reference = Reference()
        self.in_doubt: set[tuple[int, TimedStrategy]] = set()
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
            self.workers.close()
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
    def _records(group: TimingGroup) -> dict[TimedStrategy, TimingRecord]:
        records = {(contestant.name, False): TimingRecord(contestant) for contestant in group.contestants}
        return records | ({(group.control.name, True): TimingRecord(group.control)} if group.control else {})

    def _release_workers(self, index: int) -> None:
        for timed in self.records[index].keys() & self.workers.keys():
            if not any(timed in later for later in self.records[index + 1 :]):
                self.workers.release(timed)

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
        """In the first process, what that takes is measured."""
        group, record = self.job.groups[index], self.records[index][timed]
        is_first, is_asked_about = not record.processes, record.contestant.effort.is_asked_about
        with self._dropping_on_failure(index, timed):
            if is_first:
                setups = (own[timed].setup_seconds or 0 for own in self.records if timed in own)
                self.workers.forget_memory(timed, may_replace=max(setups) < SLOW_START_SECONDS)
            worker = self.workers.load(timed, record.contestant.code)
            worker.cap = self.settings.cap * (_LEEWAY if record.schedule else 1)
            starting = self.workers.prepare(timed, group.game)
            if is_first:
                self.start_seconds.setdefault(timed, starting)
                work = group.memory_work or group.work
                record.setup_seconds = starting + worker.call_patiently(sampling.begin, work, is_asked_about)
                if group.memory_work:
                    worker.call(sampling.take, 1)
                record.peak_memory_mb = self.workers.peak_memory_mb(timed)
            if group.memory_work or not is_first:
                worker.call_patiently(sampling.begin, group.work, is_asked_about)

    def _take_sample(self, group: TimingGroup, timed: TimedStrategy, record: TimingRecord) -> None:
        """The very first pass shows how many make a sample, and for slow work is one itself."""
        worker = self.workers[timed]
        one_pass = partial(worker.call, sampling.take, 1)
        if not record.schedule or record.schedule.is_slow:
            sample, reference = self.reference.beside(one_pass)
            if not record.schedule:
                worker.cap = self.settings.cap * _LEEWAY
                if not group.memory_work:
                    record.peak_memory_mb = self.workers.peak_memory_mb(timed)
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
