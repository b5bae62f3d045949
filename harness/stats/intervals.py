"""Medians, ratios and growth, with 95% intervals.

Samples from one process share its memory layout, so they come grouped by process, and each process counts once.
The intervals are Student's, on the logarithms.
"""

import math
import statistics
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache

from harness.results import Interval, Timing

Grouped = Sequence[Sequence[float]]
TAIL = 0.02
"""Less than 2.5%, because noise in times is skewed, and Student's interval then covers less than it says."""
_SHARED_ERROR = 0.015
"""The correction for the machine's speed errs alike in all processes, so their scatter does not show this."""
_WIDEST = 20.0
"""In logarithms: what one process leaves open."""


def grouped(timing: Timing) -> list[tuple[float, ...]]:
    rounds = timing.rounds or 1
    return [timing.samples[start : start + rounds] for start in range(0, len(timing.samples), rounds)]


def with_samples(timing: Timing, samples: Grouped, seconds: float | None = None) -> Timing:
    """The timing with these samples, and their median, or else `seconds`, as its time."""
    timing = replace(timing, samples=tuple(each for process in samples for each in process), rounds=len(samples[0]))
    levels = _levels(timing)
    estimate = seconds or statistics.median(timing.samples)
    return replace(timing, seconds=_around(estimate, statistics.fmean(levels), _reach(TAIL, levels)))


def ratio(timing: Timing, other: Timing, tail: float = TAIL) -> Interval:
    """The quotient of the two times, with Welch's interval."""
    assert timing.seconds
    assert other.seconds
    if timing is other:
        return Interval(1.0, 1.0, 1.0)
    quotient, own, theirs = timing.seconds.median / other.seconds.median, _levels(timing), _levels(other)
    return _around(quotient, statistics.fmean(own) - statistics.fmean(theirs), _reach(tail, own, theirs))


def total(timings: Sequence[Timing]) -> Timing:
    """The first timing, with the sum as its time. Parts that were sampled unequally are added process by process."""
    parts: list[Grouped] = [grouped(timing) for timing in timings]
    if len({timing.rounds for timing in timings}) > 1:
        parts = [[[statistics.median(process)] for process in part] for part in parts]
    sums = [[sum(values) for values in zip(*process, strict=True)] for process in zip(*parts, strict=False)]
    return with_samples(timings[0], sums, sum(timing.seconds.median for timing in timings if timing.seconds))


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
    slopes = [fit(levels)[0] for levels in zip(*map(_levels, timings), strict=False)]
    middle, reach = statistics.fmean(slopes), _reach(TAIL, slopes)
    return _holding(slope, middle - reach, middle + reach), math.exp(intercept)


def _levels(timing: Timing) -> tuple[float, ...]:
    return _log_medians(tuple(grouped(timing)))


@lru_cache(maxsize=1024)
def _log_medians(processes: tuple[tuple[float, ...], ...]) -> tuple[float, ...]:
    """Cached, because ranking compares each timing with every other."""
    return tuple(math.log(statistics.median(process)) for process in processes)


def _around(estimate: float, log_mean: float, reach: float) -> Interval:
    reach = math.hypot(reach, _SHARED_ERROR)
    return _holding(estimate, math.exp(log_mean - reach), math.exp(log_mean + reach))


def _holding(estimate: float, low: float, high: float) -> Interval:
    """The estimate is a median, and may fall outside an interval that is made around a mean."""
    return Interval(estimate, min(estimate, low), max(estimate, high))


def _reach(tail: float, *sides: Sequence[float]) -> float:
    """Half the interval of one side's mean, or of the difference between two, by Welch and Satterthwaite."""
    if min(map(len, sides)) < 2:
        return _WIDEST
    errors = [(_variance(side) / len(side), len(side) - 1) for side in sides]
    total = sum(error for error, _ in errors)
    if not total:
        return 0.0
    freedom = 1 / sum((error / total) ** 2 / own for error, own in errors)
    return min(critical_value(tail, max(1, int(freedom + 1e-9))) * math.sqrt(total), _WIDEST)


def _variance(values: Sequence[float]) -> float:
    """`statistics.variance` works in exact fractions, which is slow."""
    mean = statistics.fmean(values)
    return sum((each - mean) ** 2 for each in values) / (len(values) - 1)


@cache
def critical_value(tail: float, freedom: int) -> float:
    """The value of Student's t that is exceeded with probability `tail`."""
    low, high = 0.0, math.pi / 2
    for _ in range(50):
        middle = (low + high) / 2
        low, high = (middle, high) if _within(middle, freedom) < 1 - 2 * tail else (low, middle)
    return math.sqrt(freedom) * math.tan(low)


def _within(angle: float, freedom: int) -> float:
    """P(|T| < sqrt(freedom) * tan(angle)), by the finite series of Abramowitz and Stegun, 26.7.3 and 26.7.4."""
    sine, cosine = math.sin(angle), math.cos(angle)
    odd = freedom % 2
    term, total = cosine if odd else 1.0, 0.0
    for power in range(odd, freedom - 1, 2):
        total += term
        term *= cosine**2 * (power + 1) / (power + 2)
    return (angle + sine * total) * 2 / math.pi if odd else sine * total
