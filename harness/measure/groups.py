"""A piece of work with those who are timed on it, and what came of that."""

from dataclasses import dataclass

from harness.loading.contestant import Contestant
from harness.measure.sampling import Workload
from harness.results import Environment, Timing
from strategies import Game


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
    """A strategy that exceeds the time cap in one group of a series is skipped in the later, harder ones."""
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
