"""Taking the machine's changes of speed out of samples."""

import math
from collections.abc import Sequence
from statistics import median

_SWEEPS = 3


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
