"""How many samples a strategy gets, the samples themselves, and the timings that they make."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from statistics import median
from typing import NamedTuple

from harness.effort import Effort
from harness.loading.contestant import Contestant
from harness.measure.groups import GroupResult, TimingGroup, workload_name
from harness.measure.machine import this_machine
from harness.measure.sampling import Sample
from harness.results import Timing
from harness.stats import drift, intervals
from harness.terms import Clock

SAMPLE_SECONDS = 0.0005
"""Short, so that a sample falls within one of the machine's slow or quick spells."""
SLOW_START_SECONDS = 0.2
"""A strategy that takes longer than this to import or compile is timed in fewer processes."""
_MOST_OVERHEAD = 1.1
"""A sample is cut short where the untimed work around it would make it last more than this many times as long."""
_LONG_SECONDS = 0.004
"""Work that takes longer than this needs no warming up."""
_LEAST_SHARE_TO_WARM = 0.2
"""Where most of a pass goes on building new instances, nothing stays warm from one pass to the next."""
_SECONDS_FOR_ONE_ROUND = 0.008
"""A pass that takes longer than this gets one sample from each process. For the same time, more processes say more."""
_SLOW_SECONDS = 0.06
"""Past this, even a pass that is mostly untimed work is not run twice in one process."""
_VERY_SLOW_SECONDS = 0.1
_PROCESSES_IF_SLOW, _PROCESSES_IF_VERY_SLOW = 4, 3
TimedStrategy = tuple[str, bool]
"""A contestant's name, and whether this is its twin."""


class Schedule(NamedTuple):
    """How many samples one strategy gets on one piece of work, and how long they are."""

    processes: int
    rounds: int
    most_processes: int
    is_slow: bool
    """The first pass in each process is its only sample there."""
    passes: int
    """In one sample."""
    warm_up: int
    """The untimed passes before each sample."""
    stays_on_core: bool
    """It uses one thread, and never waits."""


def schedule(
    effort: Effort, first: Sample, another: Callable[[], Sample], units: int, start_seconds: float
) -> Schedule:
    """From the very first pass. That is colder than the rest, so where it was short, `another` is taken."""
    timed = first.seconds() * units
    is_slow = first.elapsed > _SLOW_SECONDS or timed > _SECONDS_FOR_ONE_ROUND or first.only_once
    processes = min(effort.processes, _PROCESSES_IF_SLOW) if is_slow else effort.processes
    rounds = 1 if is_slow or first.elapsed > _SECONDS_FOR_ONE_ROUND else effort.rounds
    if first.elapsed > _VERY_SLOW_SECONDS or start_seconds > SLOW_START_SECONDS:
        processes = min(processes, _PROCESSES_IF_VERY_SLOW)
    most_processes = min(effort.most_processes, math.ceil(effort.seconds_for_ties / (first.elapsed + start_seconds)))
    passes = _passes_for(another(), units) if first.elapsed < 3 * SAMPLE_SECONDS and not is_slow else 1
    warm_up = 1 + passes // 4 if _LEAST_SHARE_TO_WARM * first.elapsed < timed < _LONG_SECONDS else 0
    return Schedule(processes, rounds, most_processes, is_slow, passes, warm_up, not first.needs_wall_clock)


def _passes_for(sample: Sample, units: int) -> int:
    wanted = math.ceil(SAMPLE_SECONDS / max(sample.seconds() * units, 1e-7))
    return max(1, min(wanted, int(_MOST_OVERHEAD * SAMPLE_SECONDS / max(sample.elapsed, 1e-7))))


@dataclass
class TimingRecord:
    """One timed strategy in one group."""

    contestant: Contestant
    processes: list[list[tuple[Sample, float]]] = field(default_factory=list)
    """Each sample comes with the reference's time just then."""
    under_way: list[tuple[Sample, float]] = field(default_factory=list)
    """The samples of the present process, which count once its whole set of processes is done."""
    schedule: Schedule | None = None
    """Known after its very first pass."""
    setup_seconds: float | None = None
    peak_memory_mb: float | None = None
    slower_than: float | None = None
    crash: str | None = None
    is_out: bool = False

    def timing(self, common: Timing, sensitivities: Sequence[float]) -> Timing | None:
        """With a sensitivity for each process, and scaled to the speed of the machine that `common` names."""
        timing = replace(common, setup_seconds=self.setup_seconds, peak_memory_mb=self.peak_memory_mb)
        if self.is_out:
            return replace(timing, slower_than=self.slower_than) if self.slower_than else None
        samples = [sample for process in self.processes for sample, _ in process]
        # Waiting takes no longer on a slower machine.
        typical = None if _most([sample.waited for sample in samples]) else common.reference_seconds
        seconds = [
            drift.corrected(points, sensitivity if typical else 0, typical or 1)
            for points, sensitivity in zip(self.points(), sensitivities, strict=False)
        ]
        nodes = {sample.nodes for sample in samples}
        timing = replace(timing, clock=self._clock(), nodes=nodes.pop() if len(nodes) == 1 else None)
        return intervals.with_samples(replace(timing, reference_seconds=typical), seconds)

    def points(self) -> list[drift.Points]:
        clock = self._clock()
        return [[(reference, sample.seconds(clock)) for sample, reference in process] for process in self.processes]

    def _clock(self) -> Clock:
        votes = [sample.needs_wall_clock for process in self.processes for sample, _ in process]
        return Clock.WALL if _most(votes) else Clock.CPU


def results_of(
    groups: Sequence[TimingGroup], records: Sequence[Mapping[TimedStrategy, TimingRecord]], is_complete: bool
) -> list[GroupResult]:
    """All at the speed that the machine typically had."""
    points: dict[str, list[list[drift.Points]]] = defaultdict(list)
    for own in records:
        for (name, _), record in own.items():
            points[name].append(record.points())
    powers = {name: drift.sensitivities(games) for name, games in points.items()}
    references = [then for games in points.values() for game in games for process in game for then, _ in process]

    def result(group: TimingGroup, own: Mapping[TimedStrategy, TimingRecord]) -> GroupResult:
        common = Timing(
            machine=this_machine().machine,
            workload=workload_name(group.label, group.work),
            reference_seconds=median(references) if references else None,
        )
        timings = {
            (name, is_twin): record.timing(common, powers[name])
            for (name, is_twin), record in own.items()
            if not (is_twin and own[name, False].is_out)
        }
        return GroupResult(
            label=group.label,
            environment=this_machine(),
            timings={name: timing for (name, is_twin), timing in timings.items() if timing and not is_twin},
            crashes={name: record.crash for (name, _), record in own.items() if record.crash},
            control=group.control.name if group.control else None,
            twin=timings.get((group.control.name, True)) if group.control else None,
            complete=is_complete,
        )

    return [result(group, own) for group, own in zip(groups, records, strict=True)]


def _most(votes: Sequence[bool]) -> bool:
    return 2 * sum(votes) > len(votes)
