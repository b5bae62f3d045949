"""Taking the machine's changes of speed out of samples."""

import math
from collections.abc import Sequence
from statistics import fmean, median

_SWEEPS = 3
_PRIOR_WEIGHT = 0.02
"""Draws a sensitivity towards 1: the variance of a process's luck, over that of sensitivities between strategies."""


def reference_by_round(reference: Sequence[float], others: Sequence[Sequence[float]]) -> list[float]:
    """The reference's time in each round, as all who ran in those rounds bear it out.

    This fits `log time = contestant + round` by Tukey's median polish, so one disturbed sample moves no other.
    """
    table = [[math.log(each) for each in samples] for samples in (reference, *others)]
    rounds = [0.0] * len(reference)

    def level(samples: Sequence[float]) -> float:
        return median(each - effect for each, effect in zip(samples, rounds, strict=True))

    for _ in range(_SWEEPS):
        levels = [level(samples) for samples in table]
        rounds = [
            median(each - own for each, own in zip(column, levels, strict=True)) for column in zip(*table, strict=True)
        ]
    return [math.exp(level(table[0]) + effect) for effect in rounds]


def sensitivity(games: Sequence[Sequence[tuple[float, float]]], without: int) -> float:
    """The power of the reference's slowdown by which a strategy slows, from both their times by game and process.

    When a neighbour shares the core, one strategy takes 1.5 times as long and another 2.2 times. The process that is
    to be corrected is left out, so that its own luck is not taken for sensitivity.
    """
    products = squares = _PRIOR_WEIGHT
    for processes in games:
        logs = [(math.log(x), math.log(y)) for index, (x, y) in enumerate(processes) if index != without]
        mean = fmean(x for x, _ in logs) if logs else 0
        products += sum((x - mean) * y for x, y in logs)
        squares += sum((x - mean) ** 2 for x, _ in logs)
    return products / squares
