"""Taking the machine's changes of speed out of samples: `log time = contestant + sensitivity * log reference`."""

import math
from collections.abc import Iterable, Sequence
from statistics import fmean

_PRIOR_WEIGHT = 0.1
"""Draws a sensitivity towards 1: the variance of a sample's noise, over that of sensitivities between strategies."""

Points = Sequence[tuple[float, float]]
"""For each sample, the reference's time and the strategy's."""


def sensitivities(games: Sequence[Sequence[Points]]) -> list[float]:
    """The power of the reference's slowdown by which a strategy slows, from its points by game and process.

    When a neighbour shares the core, one strategy takes 1.5 times as long and another 2.2 times. Each process gets the
    power that the others show, so that its own luck is not taken for sensitivity.
    """
    return [
        _slope([each for index, points in enumerate(game) if index != process for each in points] for game in games)
        for process in range(max(map(len, games)))
    ]


def corrected(points: Points, sensitivity: float, reference: float) -> list[float]:
    """The times as they would have been, had the reference taken so long."""
    return [own * (reference / then) ** sensitivity for then, own in points]


def _slope(games: Iterable[Points]) -> float:
    products = squares = _PRIOR_WEIGHT
    for points in filter(None, games):
        mean = fmean(math.log(then) for then, _ in points)
        products += sum((math.log(then) - mean) * math.log(own) for then, own in points)
        squares += sum((math.log(then) - mean) ** 2 for then, _ in points)
    return products / squares
