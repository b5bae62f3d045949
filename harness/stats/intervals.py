"""Medians, ratios and growth, with 95% intervals.

Samples from one process share its memory layout, so they come grouped by process, and each process counts once.
The intervals are Student's, on the logarithms.
"""

import math
import statistics
from collections.abc import Sequence
from dataclasses import replace

from harness.results import Interval, Timing
from harness.stats.student_t import critical_value

Grouped = Sequence[Sequence[float]]
TAIL = 0.02
"""Less than 2.5%, because noise in times is skewed, and Student's interval then covers less than it says."""
_WIDEST = 20.0
"""In logarithms: what one process leaves open."""


def grouped(timing: Timing) -> list[tuple[float, ...]]:
    rounds = timing.rounds or 1
    return [timing.samples[start : start + rounds] for start in range(0, len(timing.samples), rounds)]


def with_samples(timing: Timing, samples: Grouped, seconds: float | None = None) -> Timing:
    """The timing with these samples, and their median, or else `seconds`, as its time."""
    flat = tuple(each for process in samples for each in process)
    interval = _around(seconds or statistics.median(flat), _levels(samples), TAIL)
    return replace(timing, seconds=interval, samples=flat, rounds=len(samples[0]))


def ratio(timing: Timing, other: Timing, tail: float = TAIL) -> Interval:
    """The quotient of the two times. Its interval is from the processes that ran side by side."""
    assert timing.seconds
    assert other.seconds
    pairs = zip(_levels(grouped(timing)), _levels(grouped(other)), strict=False)
    return _around(timing.seconds.median / other.seconds.median, [own - theirs for own, theirs in pairs], tail)


def weighted_sum(timings: Sequence[Timing], weights: Sequence[float]) -> Timing:
    """The first timing, with the sum as its time. Parts that were sampled unequally are added process by process."""
    parts: list[Grouped] = [grouped(timing) for timing in timings]
    if len({timing.rounds for timing in timings}) > 1:
        parts = [[[statistics.median(process)] for process in part] for part in parts]

    def total(values: Sequence[float]) -> float:
        return sum(value * weight for value, weight in zip(values, weights, strict=True))

    sums = [[total(values) for values in zip(*process, strict=True)] for process in zip(*parts, strict=False)]
    return with_samples(timings[0], sums, total([timing.seconds.median for timing in timings if timing.seconds]))


def growth(sizes: Sequence[int], timings: Sequence[Timing]) -> tuple[Interval, float]:
    """The exponent and the scale of `seconds = scale * size ** exponent`, by least squares on the logarithms.

    Each process gives a slope of its own, in which its luck on all the sizes cancels.
    """
    x = [math.log(size) for size in sizes]
    # After --resume, some sizes may have been timed at another speed of the machine.
    references = [timing.reference_seconds for timing in timings]
    shifts = [math.log(each / references[0]) if each and references[0] else 0.0 for each in references]

    def fit(logs: Sequence[float]) -> tuple[float, float]:
        return statistics.linear_regression(x, [each - shift for each, shift in zip(logs, shifts, strict=True)])

    slope, intercept = fit([math.log(timing.seconds.median) for timing in timings if timing.seconds])
    by_process = zip(*(_levels(grouped(timing)) for timing in timings), strict=False)
    low, high = _student([fit(levels)[0] for levels in by_process], TAIL)
    return Interval(slope, min(slope, low), max(slope, high)), math.exp(intercept)


def _levels(samples: Grouped) -> list[float]:
    return [math.log(statistics.median(process)) for process in samples]


def _around(estimate: float, logs: Sequence[float], tail: float) -> Interval:
    low, high = _student(logs, tail)
    return Interval(estimate, min(estimate, math.exp(low)), max(estimate, math.exp(high)))


def _student(values: Sequence[float], tail: float) -> tuple[float, float]:
    count, mean = len(values), statistics.fmean(values)
    squares = sum((each - mean) ** 2 for each in values)
    reach = critical_value(tail, count - 1) * math.sqrt(squares / (count - 1) / count) if count > 1 else _WIDEST
    return mean - min(reach, _WIDEST), mean + min(reach, _WIDEST)
