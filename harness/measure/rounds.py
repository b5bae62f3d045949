"""The job that times contestants against each other: in shuffled rounds, from several fresh processes each."""

import statistics
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from harness.measure import memory, sampling
from harness.measure.groups import GroupResult, TimingGroup, workload_name
from harness.measure.machine import this_machine
from harness.measure.records import Record
from harness.measure.reference import Reference
from harness.measure.sampling import Sample
from harness.results import Timing
from harness.settings import Settings
from harness.stats import drift
from harness.system.cpu import usable_cores
from harness.system.memory import MEGABYTE
from harness.terms import Verdict
from harness.workers import job_context
from harness.workers.job_context import Cancelled
from harness.workers.pool import WorkerPool
from harness.workers.worker import PastCap, Worker, WorkerFailure

SAMPLE_SECONDS = 0.0007
"""Short, so that a whole round falls within one of the machine's slow or quick spells."""
SLOW_SECONDS = 0.03
"""Work that takes longer than this gets one sample from each of a few processes."""
_SLOW_START_SECONDS = 0.5
"""A strategy that takes longer than this to import or compile is timed in fewer processes."""
_FEW_PROCESSES = 3
_REFERENCE_PASSES = 6
_REFERENCE_SAMPLES = 3
"""After a sample of slow work, which takes part in no round."""
_LEEWAY = 3
"""Once work has come in under the cap, later samples get this much more, so that noise does not decide."""


class Effort(NamedTuple):
    processes: int
    rounds: int


FULL, QUICK, BRIEF = Effort(5, 3), Effort(3, 4), Effort(3, 2)


@dataclass(frozen=True)
class TimingJob:
    """Groups that share their workers, and so their machine."""

    groups: tuple[TimingGroup, ...]
    settings: Settings

    def run(self) -> list[GroupResult]:
        return _TimingSession(self).run()


TimedStrategy = tuple[str, bool]
"""A contestant's name, and whether this is its twin."""


class _TimingSession:
    def __init__(self, job: TimingJob) -> None:
        self.job, self.settings = job, job.settings
        self.rng = Random(job.settings.seed)
        self.records = [self._records(group) for group in job.groups]
        self.workers: dict[TimedStrategy, Worker] = {}
        self.spares = WorkerPool()
        self.reference: Worker
        self.reference_samples: list[float] = []
        self.idle_bytes = 0
        self.load_bytes: dict[TimedStrategy, int] = {}
        self.load_seconds: dict[TimedStrategy, float] = {}
        self.start_seconds: dict[TimedStrategy, float] = {}

    def run(self) -> list[GroupResult]:
        groups, finished = self.job.groups, 0
        processes = max(self._effort(group).processes for group in groups)
        try:
            for process in range(processes):
                with self._fresh_workers():
                    for index in range(len(groups)):
                        self._run_group(index, process)
                        self._pass_on_workers(index)
                        job_context.report_progress((process + (index + 1) / len(groups)) / processes)
                finished += 1
        except Cancelled:
            if finished < 2:
                raise
        return [self._result(group, records, finished) for group, records in zip(groups, self.records, strict=True)]

    @staticmethod
    def _records(group: TimingGroup) -> dict[TimedStrategy, Record]:
        records = {(contestant.name, False): Record(contestant) for contestant in group.contestants}
        return records | ({(group.control.name, True): Record(group.control)} if group.control else {})

    def _effort(self, group: TimingGroup) -> Effort:
        return BRIEF if group.brief else QUICK if self.settings.quick else FULL

    @contextmanager
    def _fresh_workers(self) -> Iterator[None]:
        self.reference = Worker(Settings())  # the user's limits are not meant for it
        try:
            self.reference.call(sampling.begin, Reference())
            self.idle_bytes = memory.peak_bytes(self.reference)
            yield
        finally:
            self.reference.close()
            while self.workers:
                self.workers.popitem()[1].close()
            self.spares.close()

    def _pass_on_workers(self, index: int) -> None:
        """A built-in pairing with no group left hands its process on, which spares the matrix most of its starts."""
        for timed, record in self.records[index].items():
            code, has_more = record.contestant.code, any(timed in later for later in self.records[index + 1 :])
            if code.check and code.is_built_in and timed in self.workers and not (has_more or record.is_out):
                self.spares.keep(self.workers.pop(timed))

    def _running(self, index: int, process: int) -> list[TimedStrategy]:
        effort, records = self._effort(self.job.groups[index]), self.records[index]
        return [
            timed
            for timed, record in records.items()
            if process < self._processes(effort, timed, record)
            and not (record.is_out or records[timed[0], False].is_out)
        ]

    def _processes(self, effort: Effort, timed: TimedStrategy, record: Record) -> int:
        is_slow = record.is_slow or self.start_seconds.get(timed, 0) > _SLOW_START_SECONDS
        return _FEW_PROCESSES if is_slow else effort.processes

    def _run_group(self, index: int, process: int) -> None:
        group, records = self.job.groups[index], self.records[index]
        with ThreadPoolExecutor(usable_cores()) as threads:  # all are ready before the first sample is taken
            tasks = [
                threads.submit(copy_context().run, self._get_ready, index, n) for n in self._running(index, process)
            ]
        for task in tasks:
            task.result()
        for timed in records:
            if timed in self._running(index, process) and (records[timed].is_slow or not records[timed].passes):
                with self._dropping_on_failure(index, timed):
                    self._take_first_sample(group, timed, records[timed], process)
        self._take_rounds(index, process)

    def _get_ready(self, index: int, timed: TimedStrategy) -> None:
        group, record = self.job.groups[index], self.records[index][timed]
        with self._dropping_on_failure(index, timed):
            worker = self._loaded(timed, record)
            worker.cap = self._cap(group) * (_LEEWAY if record.passes else 1)
            if record.processes:
                worker.prepare(group.game)
            else:
                self._set_up(group, timed, record)
            if record.processes or group.memory_work:
                worker.call_patiently(sampling.begin, group.work)
            record.processes.append([])

    def _loaded(self, timed: TimedStrategy, record: Record) -> Worker:
        if timed not in self.workers or not self.workers[timed].is_alive:
            used = self.spares.take() if record.contestant.code.is_built_in else None
            self.workers[timed] = worker = used or Worker(self.settings)
            self.load_seconds.setdefault(timed, worker.load(record.contestant.code))
            self.load_bytes.setdefault(timed, memory.peak_bytes(worker))
        return self.workers[timed]

    def _set_up(self, group: TimingGroup, timed: TimedStrategy, record: Record) -> None:
        """The first time, when what it takes is measured."""
        worker = self.workers[timed]
        worker.call_patiently(sampling.end)
        memory.forget_peak(worker)
        starting = self.load_seconds[timed] + worker.prepare(group.game)
        self.start_seconds.setdefault(timed, starting)
        record.setup_seconds = starting + worker.call_patiently(sampling.begin, group.memory_work or group.work)
        if group.memory_work:
            worker.call(sampling.take, 1)
        self._note_memory(timed, record)

    def _note_memory(self, timed: TimedStrategy, record: Record) -> None:
        peak = max(memory.peak_bytes(self.workers[timed]), self.load_bytes[timed])
        record.peak_memory_mb = round(max(0, peak - self.idle_bytes) / MEGABYTE, 1)

    def _take_first_sample(self, group: TimingGroup, timed: TimedStrategy, record: Record, process: int) -> None:
        """For slow work it is the only one in this process. For quick work it shows how many passes make a sample."""
        worker = self.workers[timed]
        before = worker.busy_seconds
        sample = worker.call(sampling.take, 1, process)
        if not record.passes:
            record.is_slow, record.passes = worker.busy_seconds - before > SLOW_SECONDS, 1
            worker.cap = self._cap(group) * _LEEWAY
            if not group.memory_work:
                self._note_memory(timed, record)
        if record.is_slow:
            record.processes[-1].append(sample)
            just_now = [self._time_reference(process) for _ in range(_REFERENCE_SAMPLES)]
            record.references.append([statistics.median(just_now)])
        elif sample.elapsed < 2 * SAMPLE_SECONDS:  # a first pass is colder than the rest
            warm = worker.call(sampling.take, 2, process)
            record.passes = sampling.passes_for(warm, group.work.units, SAMPLE_SECONDS)

    def _take_rounds(self, index: int, process: int) -> None:
        records, reference = self.records[index], list[float]()

        def quick_ones() -> list[TimedStrategy]:
            return [timed for timed in self._running(index, process) if not records[timed].is_slow]

        for _ in range(self._effort(self.job.groups[index]).rounds if quick_ones() else 0):
            order: list[TimedStrategy | None] = [*quick_ones(), None]
            self.rng.shuffle(order)
            for timed in order:
                if timed is None:
                    reference.append(self._time_reference(process))
                    continue
                with self._dropping_on_failure(index, timed):
                    sample = self.workers[timed].call(sampling.take, records[timed].passes, process)
                    records[timed].processes[-1].append(sample)
        if sampled := [records[timed] for timed in quick_ones()]:
            columns = [record.processes[-1] for record in sampled]
            computing = [[each.seconds() for each in own] for own in columns if not any(each.waited for each in own)]
            fitted = drift.reference_by_round(reference, computing)
            for record in sampled:
                record.references.append(fitted)

    def _time_reference(self, process: int) -> float:
        sample: Sample = self.reference.call(sampling.take, _REFERENCE_PASSES, process)
        self.reference_samples.append(sample.seconds())
        return sample.seconds()

    def _cap(self, group: TimingGroup) -> float:
        return group.cap or self.settings.cap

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
                record.slower_than = group.work.bound(self._cap(group))
            elif failure.verdict is Verdict.CRASHED:
                record.crash = str(failure)
                return
            for harder, later in zip(self.job.groups[index:], self.records[index:], strict=True):
                if (
                    group.series is not None
                    and harder.series == group.series
                    and timed in later
                    and not later[timed].passes
                ):
                    later[timed].is_out = True

    def _result(self, group: TimingGroup, records: dict[TimedStrategy, Record], finished: int) -> GroupResult:
        common = Timing(
            machine=this_machine().machine,
            workload=workload_name(group.label, group.work),
            reference_seconds=statistics.median(self.reference_samples) if self.reference_samples else None,
        )
        timings = {
            n: record.timing(finished, common)
            for n, record in records.items()
            if not n[1] or not records[n[0], False].is_out
        }
        return GroupResult(
            label=group.label,
            environment=this_machine(),
            timings={name: timing for (name, is_twin), timing in timings.items() if timing and not is_twin},
            crashes={name: record.crash for (name, _), record in records.items() if record.crash},
            control=group.control.name if group.control else None,
            twin=timings.get((group.control.name, True)) if group.control else None,
            complete=finished >= self._effort(group).processes,
        )
