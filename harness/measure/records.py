"""The samples of one strategy in one group, and the timing that they make."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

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

    def timing(self, processes: int, common: Timing) -> Timing | None:
        """From so many processes. The samples are scaled to the speed of the machine that `common` names."""
        timing = replace(common, setup_seconds=self.setup_seconds, peak_memory_mb=self.peak_memory_mb)
        if self.is_out:
            return replace(timing, slower_than=self.slower_than) if self.slower_than else None
        samples = [sample for process in self.processes[:processes] for sample in process]
        clock = Clock.WALL if _most([sample.needs_wall_clock for sample in samples]) else Clock.CPU
        # Waiting takes no longer on a slower machine.
        typical = None if _most([sample.waited for sample in samples]) else common.reference_seconds
        seconds = [
            [
                sample.seconds(clock) * (typical / reference if typical else 1)
                for sample, reference in zip(process, references, strict=True)
            ]
            for process, references in zip(self.processes[:processes], self.references, strict=False)
        ]
        nodes = {sample.nodes for sample in samples}
        timing = replace(timing, clock=clock, nodes=nodes.pop() if len(nodes) == 1 else None, reference_seconds=typical)
        return intervals.with_samples(timing, seconds)


def _most(votes: Sequence[bool]) -> bool:
    return 2 * sum(votes) > len(votes)
