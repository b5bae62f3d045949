"""Medians, ratios and growth, with 95% intervals. Pure functions of their samples and a seed.

Samples from one process are not independent, so they come grouped by process, and the bootstrap draws processes
first and then rounds within each.
"""

import math
from collections.abc import Sequence
from statistics import fmean, stdev

import numpy as np
from numpy.typing import NDArray

from harness.results import Interval, Timing
from harness.stats.student_t import critical_value

Grouped = Sequence[Sequence[float]]
RESAMPLES = 2000
FEWEST_FOR_BOOTSTRAP = 6


def grouped(timing: Timing) -> list[tuple[float, ...]]:
    rounds = timing.rounds or 1
    return [timing.samples[start : start + rounds] for start in range(0, len(timing.samples), rounds)]


def median(samples: Grouped, seed: int) -> Interval:
    low, high = np.quantile(_resampled_medians(samples, np.random.default_rng(seed)), [0.025, 0.975])
    middle = float(np.median(samples))
    return Interval(middle, min(middle, float(low)), max(middle, float(high)))


def ratio(samples: Grouped, reference: Grouped, seed: int) -> Interval:
    """The ratio within each round that both ran in."""
    ratios = [
        [own / other for own, other in zip(process, same_process, strict=False)]
        for process, same_process in zip(samples, reference, strict=False)
    ]
    interval = median(ratios, seed)
    logs = [math.log(each) for process in ratios for each in process]
    if len(logs) >= FEWEST_FOR_BOOTSTRAP:
        return interval
    # A bootstrap of three samples is only their range, which misses the truth one time in four.
    reach = min(critical_value(0.025, len(logs) - 1) * stdev(logs) / math.sqrt(len(logs)), 20) if logs[1:] else 20
    low, high = math.exp(fmean(logs) - reach), math.exp(fmean(logs) + reach)
    return Interval(interval.median, min(interval.low, low), max(interval.high, high))


def growth(sizes: Sequence[int], samples: Sequence[Grouped], seed: int) -> tuple[Interval, float]:
    """The exponent and the scale of `seconds = scale * size ** exponent`, by least squares on the logarithms.

    The interval covers both the noise of the samples and how far the medians stray from a straight line.
    """
    rng = np.random.default_rng(seed)
    x, y = np.log(sizes), np.log([np.median(each) for each in samples])
    slope, intercept = np.polyfit(x, y, 1)
    slopes = np.polyfit(x, np.log([_resampled_medians(each, rng) for each in samples]), 1)[0]
    low, high = np.quantile(slopes, [0.025, 0.975])
    scatter = math.sqrt(np.sum((y - slope * x - intercept) ** 2) / (len(x) - 2) / np.sum((x - x.mean()) ** 2))
    reach = critical_value(0.025, len(x) - 2) * scatter
    return Interval(float(slope), float(min(low, slope - reach)), float(max(high, slope + reach))), math.exp(intercept)


def _resampled_medians(samples: Grouped, rng: np.random.Generator) -> NDArray[np.float64]:
    table = np.asarray(samples, dtype=float)
    processes, rounds = table.shape
    drawn = table[
        rng.integers(processes, size=(RESAMPLES, processes, 1)),
        rng.integers(rounds, size=(RESAMPLES, processes, rounds)),
    ]
    return np.asarray(np.median(drawn.reshape(RESAMPLES, -1), axis=1))
