"""Holding data out so that nothing in the test set has an equivalent in the training set."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def held_out(groups: NDArray[np.integer[Any]], fraction: float, random: np.random.Generator) -> NDArray[np.bool_]:
    """For each row, whether its group is in a random `fraction` of the groups. Two groups or more fill both sides."""
    distinct, group_of_row = np.unique(groups, return_inverse=True)
    count = min(max(round(fraction * len(distinct)), 1), len(distinct) - 1)
    return (random.permutation(len(distinct)) < count)[group_of_row]
