"""Has a strategy's time changed, once the machine's own drift is taken out?

Everything here is in logarithms, where a ratio is a difference. The unit of evidence is a process, not a sample:
samples from one process share its memory layout, and are not independent.
"""

import math
import statistics
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from harness.results import Interval, Row
from harness.stats.student_t import critical_value

FALSE_ALARMS = 0.025
"""The chance that noise alone makes any row of a whole run look slower."""
_PRIOR_FREEDOM = 4
"""Degrees of freedom given to the run's median variance when it is pooled with a row's, which few processes measure."""
_ASSUMED_DEVIATION = 0.1
"""The standard deviation, where no row has two processes to measure it by."""
_DOUBT_OF_DRIFT = 0.35
"""Where the reference takes 1.8 times as long on a busy machine, strategies take from 1.5 to 2.2 times."""

Timed = tuple[Row, Row]


@dataclass(frozen=True)
class _Shift:
    mean: float
    squares: float
    freedom: int
    weight: float
    """The variance of `mean`, in units of the variance of one process."""
    doubt: float
    """How far off it may be, however many processes there are."""


def time_ratios(pairs: Sequence[Timed]) -> list[Interval | None]:
    """New time over old for each pair, relative to its references; None where it has none.

    The intervals hold all at once, so a run of a hundred rows raises no more false alarms than a run of one.
    """
    contests: dict[object, list[Timed]] = defaultdict(list)
    for old, new in pairs:
        contests[new.task, new.game, old.machine, new.machine].append((old, new))
    shifts = [_shift(old, new, contests[new.task, new.game, old.machine, new.machine]) for old, new in pairs]
    known = [shift for shift in shifts if shift]
    variances = [shift.squares / shift.freedom for shift in known if shift.freedom]
    typical = statistics.median(variances) if variances else _ASSUMED_DEVIATION**2
    return [_interval(shift, typical, len(known)) if shift else None for shift in shifts]


def _interval(shift: _Shift, typical_variance: float, tests: int) -> Interval:
    prior = _PRIOR_FREEDOM if tests > 2 or not shift.freedom else 0  # two rows only mirror each other
    freedom = shift.freedom + prior
    variance = (shift.squares + prior * typical_variance) / freedom
    margin = critical_value(FALSE_ALARMS / tests, freedom) * math.sqrt(variance * shift.weight) + shift.doubt
    return Interval(math.exp(shift.mean), math.exp(shift.mean - margin), math.exp(min(shift.mean + margin, 50)))


def _shift(old: Row, new: Row, contest: list[Timed]) -> _Shift | None:
    references = [] if old.workload else _references(new, contest)
    drift = _drift(old, new)
    if references:  # the first release timed no fixed reference
        levels = [statistics.median(_processes(before)) for before, _ in references]
        sides = (
            _relative(old, [before for before, _ in references], levels),
            _relative(new, [after for _, after in references], levels),
        )
    elif old.workload:
        sides = _processes(old), [value - drift for value in _processes(new)]
    else:
        return None
    means = [statistics.fmean(side) for side in sides]
    squares = sum((value - mean) ** 2 for side, mean in zip(sides, means, strict=True) for value in side)
    freedom, weight = sum(len(side) - 1 for side in sides), sum(1 / len(side) for side in sides)
    return _Shift(means[1] - means[0], squares, freedom, weight, _DOUBT_OF_DRIFT * abs(drift))


def _drift(old: Row, new: Row) -> float:
    """How much slower the fixed reference was. A strategy that waits has none, as the machine is no matter to it."""
    return (
        math.log(new.reference_seconds / old.reference_seconds)
        if old.reference_seconds and new.reference_seconds
        else 0
    )


def _references(row: Row, contest: list[Timed]) -> list[Timed]:
    """The other strategies whose source is unchanged: the built-in ones, or failing those the user's."""
    unchanged = [(old, new) for old, new in contest if new is not row and new.seconds and old.digest == new.digest]
    built_in = [(old, new) for old, new in unchanged if new.source is None]
    return built_in or [(old, new) for old, new in unchanged if new.digest]


def _relative(row: Row, references: list[Row], levels: list[float]) -> list[float]:
    """The row's time in each process, less the amount by which the median reference was off its level just then."""
    own = _processes(row)
    drifts = []
    for reference, level in zip(references, levels, strict=True):
        theirs = _processes(reference)
        paired = theirs if len(theirs) == len(own) else [statistics.median(theirs)] * len(own)
        drifts.append([value - level for value in paired])
    # The higher of two middle values, so that one reference getting faster does not make the others look slower.
    return [value - statistics.median_high(drift) for value, drift in zip(own, zip(*drifts, strict=True), strict=True)]


def _processes(row: Row) -> list[float]:
    """The median of each process. A bound, or a time without its samples, counts as one process."""
    logs = [math.log(sample) for sample in row.samples if sample > 0]
    if not row.seconds or not logs:
        return [math.log(row.seconds.median if row.seconds else row.slower_than or 1)]
    size = row.rounds if row.rounds and 0 < row.rounds < len(logs) else 1
    return [statistics.median(logs[start : start + size]) for start in range(0, len(logs), size)]
