"""The samples of a timing job, and the timings that they make."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from statistics import median

from harness.loading.contestant import Contestant
from harness.measure.effort import Schedule
from harness.measure.groups import GroupResult, TimingGroup, workload_name
from harness.measure.machine import this_machine
from harness.measure.sampling import Sample
from harness.results import Timing
from harness.stats import drift, intervals
from harness.terms import Clock

TimedStrategy = tuple[str, bool]
"""A contestant's name, and whether this is its twin."""


@dataclass
class Record:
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
    groups: Sequence[TimingGroup], records: Sequence[Mapping[TimedStrategy, Record]], is_complete: bool
) -> list[GroupResult]:
    """All at the speed that the machine typically had."""
    points: dict[str, list[list[drift.Points]]] = defaultdict(list)
    for own in records:
        for (name, _), record in own.items():
            points[name].append(record.points())
    powers = {name: drift.sensitivities(games) for name, games in points.items()}
    references = [then for games in points.values() for game in games for process in game for then, _ in process]

    def result(group: TimingGroup, own: Mapping[TimedStrategy, Record]) -> GroupResult:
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
