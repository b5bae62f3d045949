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
from harness.measure.machine import this_machine
from harness.measure.sampling import Sample, Workload
from harness.results import Environment, Timing
from harness.settings import Settings
from harness.stats import intervals
from harness.system.cpu import usable_cores
from harness.terms import Clock, Verdict
from harness.workers import job_context
from harness.workers.job_context import Cancelled
from harness.workers.pool import WorkerPool
from harness.workers.worker import PastCap, Worker, WorkerFailure
from strategies import Game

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
class TimingGroup:
    """One piece of work, and those who are timed on it."""

    label: str
    game: Game
    work: Workload
    contestants: tuple[Contestant, ...]
    control: Contestant | None = None
    """One of them, to be timed a second time as if it were another."""
    cap: float | None = None
    """In place of the one in the settings."""
    series: str | None = None
    """The heats of a series get harder, so whoever passes the cap in one sits out the rest."""
    brief: bool = False
    """Take fewer samples."""


@dataclass(frozen=True)
class GroupResult:
    label: str
    environment: Environment
    timings: dict[str, Timing]
    crashes: dict[str, str]
    control: str | None
    twin: Timing | None
    complete: bool


@dataclass(frozen=True)
class TimingJob:
    """Heats that share their workers, and so their machine."""

    heats: tuple[TimingGroup, ...]
    settings: Settings

    def run(self) -> list[GroupResult]:
        return _TimingSession(self).run()


TimedStrategy = tuple[str, bool]
"""A contestant's name, and whether this is its twin."""


@dataclass
class _Record:
    """One lane in one heat."""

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
        self.records = [self._lanes(heat) for heat in job.heats]
        self.workers: dict[TimedStrategy, Worker] = {}
        self.spares = WorkerPool()
        self.load_seconds: dict[TimedStrategy, float] = {}
        self.start_seconds: dict[TimedStrategy, float] = {}

    def run(self) -> list[GroupResult]:
        heats, finished = self.job.heats, 0
        processes = max(self._effort(heat).processes for heat in heats)
        try:
            for process in range(processes):
                with self._fresh_workers():
                    for index in range(len(heats)):
                        self._run_heat(index, process)
                        self._pass_on_workers(index)
                        job_context.report_progress((process + (index + 1) / len(heats)) / processes)
                finished += 1
        except Cancelled:
            if finished < 2:
                raise
        return [self._result(heat, lanes, finished) for heat, lanes in zip(heats, self.records, strict=True)]

    @staticmethod
    def _lanes(heat: TimingGroup) -> dict[TimedStrategy, _Record]:
        lanes = {(contestant.name, False): _Record(contestant) for contestant in heat.contestants}
        return lanes | ({(heat.control.name, True): _Record(heat.control)} if heat.control else {})

    def _effort(self, heat: TimingGroup) -> Effort:
        return BRIEF if heat.brief else QUICK if self.settings.quick else FULL

    @contextmanager
    def _fresh_workers(self) -> Iterator[None]:
        try:
            yield
        finally:
            while self.workers:
                self.workers.popitem()[1].close()
            self.spares.close()

    def _pass_on_workers(self, index: int) -> None:
        """A built-in pairing with no heat left hands its process on, which spares the matrix most of its starts."""
        for lane, record in self.records[index].items():
            code, has_more = record.contestant.code, any(lane in later for later in self.records[index + 1 :])
            if code.check and code.is_built_in and lane in self.workers and not (has_more or record.is_out):
                self.spares.keep(self.workers.pop(lane))

    def _running(self, index: int, process: int) -> list[TimedStrategy]:
        effort, lanes = self._effort(self.job.heats[index]), self.records[index]
        return [
            lane
            for lane, record in lanes.items()
            if process < self._processes(effort, lane, record) and not (record.is_out or lanes[lane[0], False].is_out)
        ]

    def _processes(self, effort: Effort, lane: TimedStrategy, record: _Record) -> int:
        is_slow = record.is_slow or self.start_seconds.get(lane, 0) > _SLOW_START_SECONDS
        return effort.slow_processes if is_slow else effort.processes

    def _run_heat(self, index: int, process: int) -> None:
        heat, lanes = self.job.heats[index], self.records[index]
        with ThreadPoolExecutor(usable_cores()) as threads:  # all are ready before the first sample is taken
            tasks = [
                threads.submit(copy_context().run, self._get_ready, index, n) for n in self._running(index, process)
            ]
        for task in tasks:
            task.result()
        for lane in lanes:
            if not lanes[lane].passes and lane in self._running(index, process):
                with self._dropping_on_failure(index, lane):
                    self._calibrate(self.workers[lane], heat, lanes[lane])
        for _ in range(self._effort(heat).rounds):
            order = [n for n in self._running(index, process) if not (lanes[n].is_slow and lanes[n].processes[-1])]
            self.rng.shuffle(order)
            for lane in order:
                with self._dropping_on_failure(index, lane):
                    sample = self.workers[lane].call(sampling.take, lanes[lane].passes, process)
                    lanes[lane].processes[-1].append(sample)

    def _get_ready(self, index: int, lane: TimedStrategy) -> None:
        heat, record = self.job.heats[index], self.records[index][lane]
        with self._dropping_on_failure(index, lane):
            if lane not in self.workers or not self.workers[lane].is_alive:
                used = self.spares.take() if record.contestant.code.is_built_in else None
                self.workers[lane] = used or Worker(self.settings)
                self.load_seconds.setdefault(lane, self.workers[lane].load(record.contestant.code))
            worker = self.workers[lane]
            worker.cap = self._cap(heat) * (_LEEWAY if record.passes else 1)
            preparing = worker.prepare(heat.game)
            self.start_seconds.setdefault(lane, self.load_seconds[lane] + preparing)
            setup = preparing + worker.call_patiently(sampling.begin, heat.work)
            record.setup_seconds = record.setup_seconds or self.load_seconds[lane] + setup
            record.processes.append([])

    def _calibrate(self, worker: Worker, heat: TimingGroup, record: _Record) -> None:
        before = worker.busy_seconds
        sample, passes = worker.call(sampling.take, 1), 1
        record.is_slow = worker.busy_seconds - before > SLOW_SECONDS
        if record.is_slow:
            record.processes[-1].append(sample)
        elif sample.elapsed < SAMPLE_SECONDS:  # a first pass is colder than the rest, so try a longer run
            passes = sampling.passes_for(sample, heat.work.units, SAMPLE_SECONDS / 2)
            passes = sampling.passes_for(worker.call(sampling.take, passes), heat.work.units, SAMPLE_SECONDS)
        record.passes, worker.cap = passes, self._cap(heat) * _LEEWAY

    def _cap(self, heat: TimingGroup) -> float:
        return heat.cap or self.settings.cap

    @contextmanager
    def _dropping_on_failure(self, index: int, lane: TimedStrategy) -> Iterator[None]:
        """Take a lane out, rather than end the job, when its contestant is too slow or fails."""
        heat, record = self.job.heats[index], self.records[index][lane]
        try:
            yield
        except (PastCap, WorkerFailure) as failure:
            self.workers[lane].close()
            record.is_out = True
            if isinstance(failure, PastCap):
                record.slower_than = heat.work.bound(self._cap(heat))
            elif failure.verdict is Verdict.CRASHED:
                record.crash = str(failure)
                return
            for harder, later in zip(self.job.heats[index:], self.records[index:], strict=True):
                if (
                    heat.series is not None
                    and harder.series == heat.series
                    and lane in later
                    and not later[lane].passes
                ):
                    later[lane].is_out = True

    def _result(self, heat: TimingGroup, lanes: dict[TimedStrategy, _Record], finished: int) -> GroupResult:
        timings = {
            n: self._timing(record, finished)
            for n, record in lanes.items()
            if not n[1] or not lanes[n[0], False].is_out
        }
        return GroupResult(
            label=heat.label,
            environment=this_machine(),
            timings={name: timing for (name, is_twin), timing in timings.items() if timing and not is_twin},
            crashes={name: record.crash for (name, _), record in lanes.items() if record.crash},
            control=heat.control.name if heat.control else None,
            twin=timings.get((heat.control.name, True)) if heat.control else None,
            complete=finished >= self._effort(heat).processes,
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
