"""How many samples a strategy gets, and how long they are."""

import math
from collections.abc import Callable
from typing import NamedTuple

from harness.measure.sampling import Sample

SAMPLE_SECONDS = 0.0005
"""Short, so that a sample falls within one of the machine's slow or quick spells."""
SLOW_START_SECONDS = 0.5
"""A strategy that takes longer than this to import or compile is timed in fewer processes."""
_SLOW_START_FOR_OURS = 0.2
_MOST_OVERHEAD = 1.1
"""A sample is cut short where the untimed work around it would make it last more than this many times as long."""
_LONG_SECONDS = 0.004
"""Work that takes longer than this needs no warming up."""
_LEAST_SHARE_TO_WARM = 0.2
"""Where most of a pass goes on building new instances, nothing stays warm from one pass to the next."""
_ROUNDS_FOR_OURS, _SECONDS_FOR_OURS = 2, 0.008
"""The most that a built-in strategy gets in one process. For the same time, more processes say more."""
_SLOW_SECONDS = 0.06
"""Any pass that takes longer than this, the untimed part included, gets one sample from each process."""
_VERY_SLOW_SECONDS = 0.1
_PROCESSES_IF_SLOW, _PROCESSES_IF_VERY_SLOW = 4, 3


class Effort(NamedTuple):
    """For one piece of work."""

    processes: int
    rounds: int
    most_processes: int
    """For a strategy of the user's whose rank is in doubt, and for those that it ties with."""
    most_seconds: float = 0.0
    """None of them gets a further process once it has taken this long on the work."""


FULL, QUICK, BRIEF = Effort(5, 3, 24, 3.0), Effort(3, 4, 9, 1.0), Effort(3, 2, 3)


class Schedule(NamedTuple):
    """For one strategy on that work."""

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
    effort: Effort, first: Sample, another: Callable[[], Sample], units: int, start_seconds: float, is_built_in: bool
) -> Schedule:
    """From the very first pass. That is colder than the rest, so where it was short, `another` is taken."""
    timed = first.seconds() * units
    is_slow = first.elapsed > _SLOW_SECONDS or first.only_once or (is_built_in and timed > _SECONDS_FOR_OURS)
    processes, rounds = effort.processes, effort.rounds
    if is_built_in:
        rounds = min(rounds, 1 if first.elapsed > _SECONDS_FOR_OURS else _ROUNDS_FOR_OURS)
    if is_slow:
        processes, rounds = min(processes, _PROCESSES_IF_SLOW), 1
    if first.elapsed > _VERY_SLOW_SECONDS or start_seconds > (
        _SLOW_START_FOR_OURS if is_built_in else SLOW_START_SECONDS
    ):
        processes = min(processes, _PROCESSES_IF_VERY_SLOW)
    most_processes = min(effort.most_processes, math.ceil(effort.most_seconds / (first.elapsed + start_seconds)))
    passes = _passes_for(another(), units) if first.elapsed < 3 * SAMPLE_SECONDS and not is_slow else 1
    warm_up = 1 + passes // 4 if _LEAST_SHARE_TO_WARM * first.elapsed < timed < _LONG_SECONDS else 0
    return Schedule(processes, rounds, most_processes, is_slow, passes, warm_up, not first.needs_wall_clock)


def _passes_for(sample: Sample, units: int) -> int:
    wanted = math.ceil(SAMPLE_SECONDS / max(sample.seconds() * units, 1e-7))
    return max(1, min(wanted, int(_MOST_OVERHEAD * SAMPLE_SECONDS / max(sample.elapsed, 1e-7))))
