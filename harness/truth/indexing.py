"""How the table numbers the positions of one ply.

A set of cells is a bit mask, and its rank is its place among the masks with as many bits. A position is a row and a
column: the rank of the cells that are filled, and the rank of its *pattern*, which says for each filled cell in turn
whether the player who moved first holds it.
"""

from functools import cache
from math import comb

import numpy as np
from numpy.typing import NDArray

Masks = NDArray[np.uint32]


def first_marks(ply: int) -> int:
    """How many of the first `ply` marks belong to the player who moved first."""
    return (ply + 1) // 2


def layer_size(cells: int, ply: int) -> int:
    return comb(cells, ply) * comb(ply, first_marks(ply))


def positions_in_table(open_cells: int) -> int:
    return sum(layer_size(open_cells, ply) for ply in range(open_cells + 1))


def memory_needed(open_cells: int) -> int:
    """Bytes that the table holds at most: two neighbouring layers, and the index tables."""
    widest = open_cells * 2 // 3  # the layers peak where X, O and empty cells are equally many
    layers = layer_size(open_cells, widest) + layer_size(open_cells, min(widest + 1, open_cells))
    return layers + (64 << open_cells)


@cache
def subsets(bits: int, size: int) -> Masks:
    """Every mask below 2**bits with `size` bits set, in ascending order."""
    if size in (0, bits):
        return np.array([(1 << size) - 1], np.uint32)
    return np.concatenate([subsets(bits - 1, size), subsets(bits - 1, size - 1) | np.uint32(1 << bits - 1)])


@cache
def ranks(bits: int) -> Masks:
    """The rank of every mask below 2**bits. A mask's rank does not depend on `bits`."""
    rank = np.empty(1 << bits, np.uint32)
    for size in range(bits + 1):
        rank[subsets(bits, size)] = np.arange(comb(bits, size))
    return rank


def patterns(ply: int) -> Masks:
    """The pattern of each column."""
    return subsets(ply, first_marks(ply))


def last_movers_patterns(ply: int) -> Masks:
    """For each column, which of the filled cells belong to the player who has just moved."""
    return patterns(ply) if ply % 2 else patterns(ply) ^ np.uint32((1 << ply) - 1)


@cache
def child_columns(ply: int) -> Masks:
    """[place, column]: the column, one ply on, after a move that has `place` filled cells before it."""
    place = np.arange(ply + 1, dtype=np.uint32)[:, None]
    before = patterns(ply) & ((np.uint32(1) << place) - np.uint32(1))
    after = patterns(ply) >> place << (place + np.uint32(1))
    new_mark = np.uint32(ply % 2 == 0) << place
    return ranks(ply + 1)[before | new_mark | after]
