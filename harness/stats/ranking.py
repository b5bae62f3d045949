"""Ranks that say no more than the samples do."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from harness.results import Interval, Timing
from harness.stats import intervals

LEAST_GAP = 0.05
_WIDEST_CONTROL = 0.25


def differs(ratio: Interval, gap: float) -> bool:
    """Is the first clearly the slower? Its interval must exclude 1, and the gap must matter."""
    return ratio.low > 1 and ratio.median > 1 + gap


def judge_control(timing: Timing, twin: Timing, seed: int) -> tuple[Interval, bool, float]:
    """The ratio of a strategy to itself, whether that shows too much noise, and the gap needed to rank."""
    ratio = intervals.ratio(intervals.grouped(twin), intervals.grouped(timing), seed)
    inverse = Interval(1 / ratio.median, 1 / ratio.high, 1 / ratio.low)
    spread = max(ratio.high, inverse.high) - 1
    is_wide = spread > _WIDEST_CONTROL and len(twin.samples) >= intervals.FEWEST_FOR_BOOTSTRAP
    noisy = differs(ratio, LEAST_GAP) or differs(inverse, LEAST_GAP) or is_wide
    return ratio, noisy, spread if noisy else LEAST_GAP


def ranked(timings: Mapping[str, Timing], eligible: Collection[str], gap: float, seed: int) -> dict[str, Timing]:
    """The timings with ratios to the best, and for the eligible a rank: 1 plus the number that clearly beat it."""
    samples = {name: intervals.grouped(timing) for name, timing in timings.items() if timing.seconds}
    medians = {name: timing.seconds.median for name, timing in timings.items() if timing.seconds and name in eligible}
    result = dict(timings)
    if not medians:
        return result
    best = min(medians, key=medians.__getitem__)
    for name, own in samples.items():
        faster = [other for other in medians if name in medians and medians[other] < medians[name]]
        ratios = {other: intervals.ratio(own, samples[other], seed) for other in {*faster, best}}
        rank = 1 + sum(differs(ratios[other], gap) for other in faster) if name in medians else None
        result[name] = replace(timings[name], rank=rank, ratio=ratios[best])
    return result
