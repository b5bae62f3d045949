"""The job that times contestants against each other: in shuffled rounds, from several fresh processes each."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from random import Random

from harness.environment import this_machine
from harness.loading.entrant import Entrant
from harness.measure import statistics
from harness.results import Environment, Timing
from harness.settings import Settings
from harness.terms import Clock, Verdict
from harness.workers import control, sampling
from harness.workers.control import Cancelled
from harness.workers.sampling import Sample, Workload
from harness.workers.worker import PastCap, Worker, WorkerFailure
from strategies import Game

SAMPLE_SECONDS = 0.010
SLOW_SECONDS = 0.1
"""A pass that takes longer than this gets three samples in all."""
_SLOW_SAMPLES = 3
_LEEWAY = 3
"""Once work has come in under the cap, later samples get this much more, so that noise does not decide."""


@dataclass(frozen=True)
class Heat:
    """One piece of work, and those who are timed on it."""

    label: str
    game: Game
    work: Workload
    entrants: tuple[Entrant, ...]
    control: Entrant | None = None
    """One of them, to be timed a second time as if it were another."""
    cap: float | None = None
    """In place of the one in the settings."""


@dataclass(frozen=True)
class HeatResult:
    label: str
    environment: Environment
    timings: dict[str, Timing]
    crashes: dict[str, str]
    control: str | None
    twin: Timing | None
    complete: bool


@dataclass(frozen=True)
class TimingJob:
    """A series of heats, on one machine. Where they `escalate`, whoever passes the cap sits out the rest."""

    heats: tuple[Heat, ...]
    settings: Settings
    escalate: bool = True
    brief: bool = False
    """Take fewer samples, as `--quick` does."""

    def run(self) -> list[HeatResult]:
        return _Meeting(self).run()


Lane = tuple[str, bool]
"""A contestant's name, and whether this is its twin."""


@dataclass
class _Record:
    """One lane in one heat."""

    entrant: Entrant
    processes: list[list[Sample]] = field(default_factory=list)
    passes: int = 0
    is_slow: bool = False
    setup_seconds: float | None = None
    slower_than: float | None = None
    crash: str | None = None
    is_out: bool = False


class _Meeting:
    def __init__(self, job: TimingJob) -> None:
        self.job, self.settings = job, job.settings
        self.processes, self.rounds = (3, 2) if job.brief else (3, 4) if job.settings.quick else (5, 3)
        self.rng = Random(job.settings.seed)
        self.records = [self._lanes(heat) for heat in job.heats]
        self.workers: dict[Lane, Worker] = {}
        self.load_seconds: dict[Lane, float] = {}

    def run(self) -> list[HeatResult]:
        finished = 0
        try:
            for process in range(self.processes):
                with ExitStack() as stack:
                    self._start_workers(stack, process)
                    for index in range(len(self.job.heats)):
                        self._run_heat(stack, index, process)
                        control.report_progress((process + (index + 1) / len(self.job.heats)) / self.processes)
                finished += 1
        except Cancelled:
            if finished < 2:
                raise
        return [self._result(heat, lanes, finished) for heat, lanes in zip(self.job.heats, self.records, strict=True)]

    @staticmethod
    def _lanes(heat: Heat) -> dict[Lane, _Record]:
        lanes = {(entrant.name, False): _Record(entrant) for entrant in heat.entrants}
        return lanes | ({(heat.control.name, True): _Record(heat.control)} if heat.control else {})

    def _running(self, index: int, process: int) -> dict[Lane, _Record]:
        return {
            lane: record
            for lane, record in self.records[index].items()
            if not record.is_out and not (record.is_slow and process >= _SLOW_SAMPLES)
        }

    def _start_workers(self, stack: ExitStack, process: int) -> None:
        """All start at once, and all have finished starting before the first sample is taken."""
        lanes = {lane for index in range(len(self.records)) for lane in self._running(index, process)}
        self.workers = {lane: stack.enter_context(Worker(self.settings)) for lane in sorted(lanes)}
        for worker in self.workers.values():
            worker.await_start()

    def _run_heat(self, stack: ExitStack, index: int, process: int) -> None:
        heat = self.job.heats[index]
        for lane, record in self._running(index, process).items():
            with self._minding(index, lane):
                self._get_ready(stack, heat, lane, record)
        for _ in range(self.rounds):
            order = [(lane, record) for lane, record in self._running(index, process).items() if self._is_due(record)]
            self.rng.shuffle(order)
            for lane, record in order:
                with self._minding(index, lane):
                    record.processes[-1].append(self.workers[lane].call(sampling.take, record.passes))

    def _is_due(self, record: _Record) -> bool:
        return not (record.is_slow and record.processes[-1])

    def _get_ready(self, stack: ExitStack, heat: Heat, lane: Lane, record: _Record) -> None:
        if not self.workers[lane].is_alive:
            self.workers[lane] = stack.enter_context(Worker(self.settings))
        worker = self.workers[lane]
        if worker.code is None:
            self.load_seconds.setdefault(lane, worker.load(record.entrant.code))
        worker.cap = self._cap(heat) * (_LEEWAY if record.passes else 1)
        setup = worker.prepare(heat.game) + worker.call_patiently(sampling.begin, heat.work)
        record.processes.append([])
        if not record.passes:
            record.setup_seconds = self.load_seconds[lane] + setup
            self._calibrate(worker, heat, record)
            worker.cap *= _LEEWAY

    def _calibrate(self, worker: Worker, heat: Heat, record: _Record) -> None:
        before = worker.busy_seconds
        sample, passes = worker.call(sampling.take, 1), 1
        record.is_slow = worker.busy_seconds - before > SLOW_SECONDS
        if record.is_slow:
            record.processes[-1].append(sample)
        elif sample.elapsed < SAMPLE_SECONDS:  # a first pass is colder than the rest, so try a longer run
            passes = sampling.passes_for(sample, heat.work.units, SAMPLE_SECONDS / 2)
            passes = sampling.passes_for(worker.call(sampling.take, passes), heat.work.units, SAMPLE_SECONDS)
        record.passes = passes

    def _cap(self, heat: Heat) -> float:
        return heat.cap or self.settings.cap

    @contextmanager
    def _minding(self, index: int, lane: Lane) -> Iterator[None]:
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
            for later in self.records[index + 1 :] if self.job.escalate else ():
                if lane in later and not later[lane].passes:
                    later[lane].is_out = True

    def _result(self, heat: Heat, lanes: dict[Lane, _Record], finished: int) -> HeatResult:
        timings = {lane: self._timing(record, finished) for lane, record in lanes.items()}
        return HeatResult(
            label=heat.label,
            environment=this_machine(),
            timings={name: timing for (name, is_twin), timing in timings.items() if timing and not is_twin},
            crashes={name: record.crash for (name, _), record in lanes.items() if record.crash},
            control=heat.control.name if heat.control else None,
            twin=timings[heat.control.name, True] if heat.control else None,
            complete=finished == self.processes,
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
            seconds=statistics.median(seconds, self.settings.seed),
            samples=tuple(each for process in seconds for each in process),
            rounds=len(seconds[0]),
            clock=clock,
            machine=machine,
            nodes=nodes.pop() if len(nodes) == 1 else None,
            setup_seconds=record.setup_seconds,
        )
