"""Which entries of the table legal play reaches, and by how many games.

No game is played out. A board without a line is reached by its marks in any order, X's and O's taken in turn. A board
with lines is reached by just those orders that end on a cell common to them all.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from math import factorial

import numpy as np
from numba import njit
from numpy.typing import NDArray

from harness.truth.indexing import Masks, first_marks, last_movers_patterns, patterns, subsets
from harness.truth.mnk.table import Endgame, Layer, layers, squeeze
from harness.truth.threads import over_rows
from strategies.game import EMPTY, Game, O, X

_NO_LINE = -1
_EVERY_CELL = 0xFFFFFFFF


@dataclass(frozen=True)
class PlyCounts:
    ply: int
    by_value: dict[int, int]
    """Reachable positions, by their value for X."""
    finished: dict[int, int]
    """Those that end the game, by result."""
    games: dict[int, int]
    """The move sequences that end the game here, by result."""


def count_plies(game: Game, advance: Callable[[float], None] | None = None) -> list[PlyCounts]:
    """The counts of each ply, from 0. `advance` counts up to `positions_in_table`."""
    start = Endgame.of(game, [EMPTY] * game.cells)
    return [_count_ply(start, ply, layer) for ply, layer in layers(start, advance=advance)][::-1]


def boards_by_ply(game: Game, symmetry: Sequence[int] | None = None) -> Iterator[NDArray[np.int8]]:
    """The reachable boards of each ply, one a row. Given a permutation of the cells, only those that it fixes."""
    start = Endgame.of(game, [EMPTY] * game.cells)
    for ply in range(game.cells + 1):
        filled = subsets(game.cells, ply)
        if symmetry is None:
            yield _boards(start, ply, filled)
        else:
            moved = sum((filled >> source & 1) << cell for cell, source in enumerate(symmetry))
            boards = _boards(start, ply, filled[moved == filled])
            yield boards[(boards == boards[:, symmetry]).all(axis=1)]


def _count_ply(start: Endgame, ply: int, layer: Layer) -> PlyCounts:
    slices = over_rows(partial(_count_rows, start, ply, layer), *layer.shape)
    lost, level, won, wins, last_moves = map(sum, zip(*slices, strict=True))
    mover = X if ply % 2 else O
    draws = lost + level + won - wins if ply == len(start.open_cells) else 0
    movers_marks, others_marks = first_marks(ply), ply // 2
    orders = factorial(movers_marks) * factorial(others_marks)
    return PlyCounts(
        ply,
        by_value={mover: won, -mover: lost, 0: level},
        finished={mover: wins, -mover: 0, 0: draws},
        games={mover: last_moves * orders // max(movers_marks, 1), -mover: 0, 0: draws * orders},
    )


def _count_rows(start: Endgame, ply: int, layer: Layer, first: int, stop: int) -> list[int]:
    """Reachable positions worth -1, 0 and 1; then those with a line, and the last moves that could have made them."""
    last_moves = _last_moves(start, ply, subsets(len(start.open_cells), ply)[first:stop])
    reached = last_moves != 0
    by_worth = [int(np.count_nonzero(reached & (layer[first:stop] == worth))) for worth in (-1, 0, 1)]
    return [*by_worth, int(np.count_nonzero(last_moves > 0)), int(np.maximum(last_moves, 0).sum(dtype=np.int32))]


def _boards(start: Endgame, ply: int, filled: Masks) -> NDArray[np.int8]:
    marks = np.zeros((ply + 1, len(patterns(ply))), np.int8)  # [place, column], and a last row of blanks
    for place in range(ply):
        marks[place] = np.where(patterns(ply) >> place & 1, X, O)
    is_filled = (filled[:, None] >> np.arange(len(start.open_cells)) & 1).astype(bool)
    places = np.where(is_filled, is_filled.cumsum(axis=1) - 1, ply)
    boards: NDArray[np.int8] = marks[places].transpose(0, 2, 1)[_last_moves(start, ply, filled) != 0]
    return boards


def _last_moves(start: Endgame, ply: int, filled: Masks) -> NDArray[np.int8]:
    """For each position of these rows: _NO_LINE, or how many cells could have been its winning move."""
    held = last_movers_patterns(ply)
    counts = np.empty((len(filled), len(held)), np.int8)
    _count_last_moves(counts, np.empty(len(held), np.uint32), filled, held, start.needs[0])
    return counts


@njit(cache=True, nogil=True)
def _count_last_moves(counts: NDArray[np.int8], common: Masks, filled_by_row: Masks, held: Masks, lines: Masks) -> None:
    """`common` narrows to the cells in all the last mover's lines. A line of the other player leaves none."""
    for row, filled in enumerate(filled_by_row):
        for column in range(len(held)):
            common[column] = _EVERY_CELL
        for cells in lines:
            if cells & filled == cells:
                line = np.uint32(squeeze(cells, filled))
                for column in range(len(held)):
                    own = held[column] & line
                    common[column] &= line if own == line else np.uint32(_EVERY_CELL if own else 0)
        for column in range(len(held)):
            counts[row, column] = _NO_LINE if common[column] == _EVERY_CELL else _bit_count(common[column])


@njit("int64(int64)", cache=True, nogil=True)
def _bit_count(mask: int) -> int:
    count = 0
    while mask:
        mask &= mask - 1
        count += 1
    return count
