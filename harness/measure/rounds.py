"""The job that times contestants against each other: in shuffled rounds, from several fresh processes each."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

from harness.loading.contestant import Contestant
from harness.measure import sampling
from harness.measure.groups import GroupResult, TimingGroup
from harness.measure.machine import this_machine
from harness.measure.sampling import Sample
from harness.results import Timing
from harness.settings import Settings
from harness.stats import intervals
from harness.system.cpu import usable_cores
from harness.terms import Clock, Verdict
from harness.workers import job_context
from harness.workers.job_context import Cancelled
from harness.workers.pool import WorkerPool
from harness.workers.worker import PastCap, Worker, WorkerFailure

SAMPLE_SECONDS = 0.010
SLOW_SECONDS = 0.06
"""Work that takes longer than this gets one sample from each of a few processes."""
_SLOW_START_SECONDS = 0.5
"""A strategy that takes longer than this to import or compile is timed in fewer processes."""
_LEEWAY = 3
"""Once work has come in under the cap, later samples get this much more, so that noise does not decide."""


class Effort(NamedTuple):
    processes: int
    rounds: int
    slow_processes: int


FULL, QUICK, BRIEF = Effort(5, 3, 3), Effort(3, 4, 2), Effort(3, 2, 3)


@dataclass(frozen=True)
class TimingJob:
    """Groups that share their workers, and so their machine."""

    groups: tuple[TimingGroup, ...]
    settings: Settings

    def run(self) -> list[GroupResult]:
        return _TimingSession(self).run()


TimedStrategy = tuple[str, bool]
"""A contestant's name, and whether this is its twin."""


@dataclass
class _Record:
    """One timed strategy in one group."""

    contestant: Contestant
    processes: list[list[Sample]] = field(default_factory=list)
    passes: int = 0
    is_slow: bool = False
    setup_seconds: float | None = None
    slower_than: float | None = None
    crash: str | None = None
    is_out: bool = False


class _TimingSession:
    def __init__(self, job: TimingJob) -> None:
        self.job, self.settings = job, job.settings
        self.rng = Random(job.settings.seed)
        self.records = [self._records(group) for group in job.groups]
        self.workers: dict[TimedStrategy, Worker] = {}
        self.spares = WorkerPool()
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
    def _records(group: TimingGroup) -> dict[TimedStrategy, _Record]:
        records = {(contestant.name, False): _Record(contestant) for contestant in group.contestants}
        return records | ({(group.control.name, True): _Record(group.control)} if group.control else {})

    def _effort(self, group: TimingGroup) -> Effort:
        return BRIEF if group.brief else QUICK if self.settings.quick else FULL

    @contextmanager
    def _fresh_workers(self) -> Iterator[None]:
        try:
            yield
        finally:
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

    def _processes(self, effort: Effort, timed: TimedStrategy, record: _Record) -> int:
        is_slow = record.is_slow or self.start_seconds.get(timed, 0) > _SLOW_START_SECONDS
        return effort.slow_processes if is_slow else effort.processes

    def _run_group(self, index: int, process: int) -> None:
        group, records = self.job.groups[index], self.records[index]
        with ThreadPoolExecutor(usable_cores()) as threads:  # all are ready before the first sample is taken
            tasks = [
                threads.submit(copy_context().run, self._get_ready, index, n) for n in self._running(index, process)
            ]
        for task in tasks:
            task.result()
        for timed in records:
            if not records[timed].passes and timed in self._running(index, process):
                with self._dropping_on_failure(index, timed):
                    self._calibrate(self.workers[timed], group, records[timed])
        for _ in range(self._effort(group).rounds):
            order = [n for n in self._running(index, process) if not (records[n].is_slow and records[n].processes[-1])]
            self.rng.shuffle(order)
            for timed in order:
                with self._dropping_on_failure(index, timed):
                    sample = self.workers[timed].call(sampling.take, records[timed].passes, process)
                    records[timed].processes[-1].append(sample)

    def _get_ready(self, index: int, timed: TimedStrategy) -> None:
        group, record = self.job.groups[index], self.records[index][timed]
        with self._dropping_on_failure(index, timed):
            if timed not in self.workers or not self.workers[timed].is_alive:
                used = self.spares.take() if record.contestant.code.is_built_in else None
                self.workers[timed] = used or Worker(self.settings)
                self.load_seconds.setdefault(timed, self.workers[timed].load(record.contestant.code))
            worker = self.workers[timed]
            worker.cap = self._cap(group) * (_LEEWAY if record.passes else 1)
            preparing = worker.prepare(group.game)
            self.start_seconds.setdefault(timed, self.load_seconds[timed] + preparing)
            setup = preparing + worker.call_patiently(sampling.begin, group.work)
            record.setup_seconds = record.setup_seconds or self.load_seconds[timed] + setup
            record.processes.append([])

    def _calibrate(self, worker: Worker, group: TimingGroup, record: _Record) -> None:
        before = worker.busy_seconds
        sample, passes = worker.call(sampling.take, 1), 1
        record.is_slow = worker.busy_seconds - before > SLOW_SECONDS
        if record.is_slow:
            record.processes[-1].append(sample)
        elif sample.elapsed < SAMPLE_SECONDS:  # a first pass is colder than the rest, so try a longer run
            passes = sampling.passes_for(sample, group.work.units, SAMPLE_SECONDS / 2)
            passes = sampling.passes_for(worker.call(sampling.take, passes), group.work.units, SAMPLE_SECONDS)
        record.passes, worker.cap = passes, self._cap(group) * _LEEWAY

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

    def _result(self, group: TimingGroup, records: dict[TimedStrategy, _Record], finished: int) -> GroupResult:
        timings = {
            n: self._timing(record, finished)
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

    def _timing(self, record: _Record, finished: int) -> Timing | None:
        machine = this_machine().machine
        if record.is_out:
            return Timing(slower_than=record.slower_than, machine=machine) if record.slower_than else None
        processes = record.processes[:finished]
        samples = [sample for process in processes for sample in process]
        clock = Clock.WALL if 2 * sum(sample.needs_wall_clock for sample in samples) > len(samples) else Clock.CPU
        seconds = [[max(each.wall if clock is Clock.WALL else each.cpu, 1e-12) for each in p] for p in processes]
        nodes = {sample.nodes for sample in samples}
        return Timing(
            seconds=intervals.median(seconds, self.settings.seed),
            samples=tuple(each for process in seconds for each in process),
            rounds=len(seconds[0]),
            clock=clock,
            machine=machine,
            nodes=nodes.pop() if len(nodes) == 1 else None,
            setup_seconds=record.setup_seconds,
        )
