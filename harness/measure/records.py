"""The samples of one strategy in one group, and the timing that they make."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from statistics import median

from harness.loading.contestant import Contestant
from harness.measure.sampling import Sample
from harness.results import Timing
from harness.stats import intervals
from harness.terms import Clock


@dataclass
class Record:
    contestant: Contestant
    processes: list[list[Sample]] = field(default_factory=list)
    references: list[list[float]] = field(default_factory=list)
    """For each sample, the reference's time just then."""
    passes: int = 0
    is_slow: bool = False
    setup_seconds: float | None = None
    peak_memory_mb: float | None = None
    slower_than: float | None = None
    crash: str | None = None
    is_out: bool = False

    def timing(self, common: Timing, sensitivities: Sequence[float]) -> Timing | None:
        """From as many processes as have a sensitivity, scaled to the speed of the machine that `common` names."""
        timing = replace(common, setup_seconds=self.setup_seconds, peak_memory_mb=self.peak_memory_mb)
        if self.is_out:
            return replace(timing, slower_than=self.slower_than) if self.slower_than else None
        # Waiting takes no longer on a slower machine.
        typical = None if _most([sample.waited for sample in self._samples]) else common.reference_seconds
        clock, nodes = self._clock, {sample.nodes for sample in self._samples}
        seconds = [
            [
                sample.seconds(clock) * (typical / reference if typical else 1) ** (1 if self.is_slow else power)
                for sample, reference in zip(process, references, strict=True)
            ]
            for process, references, power in zip(self.processes, self.references, sensitivities, strict=False)
        ]
        timing = replace(timing, clock=clock, nodes=nodes.pop() if len(nodes) == 1 else None, reference_seconds=typical)
        return intervals.with_samples(timing, seconds)

    def levels(self) -> list[tuple[float, float]]:
        """For each process, the reference's time and its own. Slow work outlasts the speed that the reference saw."""
        return [
            (median(references), median(sample.seconds() for sample in process))
            for process, references in zip(self.processes, self.references, strict=False)
            if not self.is_slow
        ]

    @property
    def _samples(self) -> list[Sample]:
        return [sample for process in self.processes for sample in process]

    @property
    def _clock(self) -> Clock:
        return Clock.WALL if _most([sample.needs_wall_clock for sample in self._samples]) else Clock.CPU


def _most(votes: Sequence[bool]) -> bool:
    return 2 * sum(votes) > len(votes)
