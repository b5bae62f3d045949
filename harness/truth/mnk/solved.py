"""Small m,n,k games, solved whole and remembered, so that a position costs a look-up."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from numba import njit
from numpy.typing import NDArray

from harness.system.locked_cache import remembered
from harness.truth.indexing import Masks, layer_size, patterns, ranks
from harness.truth.mnk.table import Endgame, layers, squeeze
from harness.truth.threads import over_rows
from strategies.game import EMPTY, Game, O, X

Boards = NDArray[np.int8]


@dataclass(frozen=True)
class SolvedGame:
    lines: Masks
    worths: NDArray[np.int8]
    """The layers of the table, end to end."""
    starts: NDArray[np.int64]
    widths: NDArray[np.int64]

    def look_up(self, boards: Boards) -> tuple[NDArray[np.int8], NDArray[np.bool_]]:
        """For each row of `boards`, its value for X, and for each cell whether a move there keeps that value."""
        cells = len(self.starts) - 1
        values, best = np.empty(len(boards), np.int8), np.zeros(boards.shape, np.bool_)
        table = self.lines, self.worths, self.starts, self.widths, ranks(cells)
        work = partial(_look_up, np.require(boards, np.int8, ["C", "W"]), values, best, *table)
        if boards.shape[1:] != (cells,) or not all(over_rows(work, *boards.shape)):
            raise ValueError(f"a board needs {cells} cells, and as many X as O or one more")
        return values, best


@remembered(16)
def solved_game(game: Game) -> SolvedGame:
    endgame = Endgame.of(game, [EMPTY] * game.cells)
    plies = range(game.cells + 1)
    bounds = np.cumsum([0, *(layer_size(game.cells, ply) for ply in plies)], dtype=np.int64)
    worths = np.empty(bounds[-1], np.int8)
    for ply, layer in layers(endgame):
        worths[bounds[ply] : bounds[ply + 1]] = layer.ravel()
    return SolvedGame(endgame.needs[0], worths, bounds[:-1], np.array([len(patterns(ply)) for ply in plies], np.int64))


@njit(cache=True, nogil=True)
def _look_up(
    boards: Boards,
    values: NDArray[np.int8],
    best: NDArray[np.bool_],
    lines: Masks,
    worths: NDArray[np.int8],
    starts: NDArray[np.int64],
    widths: NDArray[np.int64],
    rank: Masks,
    start: int,
    stop: int,
) -> bool:
    """Fill in `values` and `best`. Return False at a board whose counts would lead outside the table."""
    cells = boards.shape[1]
    for index in range(start, stop):
        xs = os = ply = lead = 0
        for cell in range(cells):
            is_x, is_o = boards[index, cell] == X, boards[index, cell] == O
            xs |= is_x << cell
            os |= is_o << cell
            ply += is_x + is_o
            lead += is_x - is_o
        if lead != ply % 2:
            return False
        winner = 0
        for line in lines:
            winner = X if xs & line == line else O if os & line == line else winner
        if winner or ply == cells:
            values[index] = winner
            continue

        filled, player = xs | os, O if lead else X
        pattern = squeeze(xs, filled)
        worth = -worths[starts[ply] + rank[filled] * widths[ply] + rank[pattern]]
        values[index] = worth * player
        place = 1  # the bit that the next filled cell has in the pattern
        for cell in range(cells):
            if filled >> cell & 1:
                place <<= 1
                continue
            grown = (pattern & (place - 1)) | (place if player == X else 0) | (pattern & -place) << 1
            child = starts[ply + 1] + rank[filled | 1 << cell] * widths[ply + 1] + rank[grown]
            best[index, cell] = worths[child] == worth
    return True
