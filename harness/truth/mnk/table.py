"""Solving every completion of an m,n,k position backwards, one ply at a time, with no pruning to get wrong.

A layer holds the positions of one ply, numbered as in `indexing`. Each entry is the worth of the position to the
player who has just moved: 1, 0 or -1. Entries that play cannot reach hold something harmless and are never read.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial

import numpy as np
from numba import njit
from numpy.typing import NDArray

from harness.games.lines import winning_lines
from harness.truth.indexing import Masks, child_columns, last_movers_patterns, ranks, subsets
from harness.truth.threads import over_rows
from strategies.game import EMPTY, Game, O, X

Layer = NDArray[np.int8]

MAX_OPEN = 31
"""A set of open cells is a 32-bit mask. Memory runs out well before that."""


@dataclass(frozen=True)
class Endgame:
    """All that matters of an unfinished position, whatever the size of its board."""

    open_cells: tuple[int, ...]
    player: int
    needs: tuple[Masks, Masks]
    """For the player to move, then the other: the open cells that each line still open to them lacks."""

    @classmethod
    def of(cls, game: Game, board: Sequence[int]) -> "Endgame":
        marks = np.array(board, np.int8)
        open_cells = np.flatnonzero(marks == EMPTY)
        bits = np.zeros(game.cells, np.uint32)
        bits[open_cells] = 1 << np.arange(len(open_cells))
        lines = _lines_by_column(game)
        player = O if marks.sum() else X

        def needs(side: int) -> Masks:
            unblocked = (marks != -side)[lines].all(axis=0)
            return np.unique(bits[lines[:, unblocked]].sum(axis=0, dtype=np.uint32))

        return cls(tuple(open_cells.tolist()), player, (needs(player), needs(-player)))

    def last_movers_needs(self, ply: int) -> Masks:
        return self.needs[(ply + 1) % 2]


def layers(
    endgame: Endgame, deadline: float | None = None, advance: Callable[[float], None] | None = None
) -> Iterator[tuple[int, Layer]]:
    """Each ply with its layer, from the full board back to ply 0. `advance` counts up to `positions_in_table`."""
    cells = len(endgame.open_cells)
    if cells > MAX_OPEN:
        raise ValueError(f"the table takes at most {MAX_OPEN} open cells, not {cells}")
    children = np.empty((0, 0), np.int8)
    for ply in range(cells, -1, -1):
        filled, held = subsets(cells, ply), last_movers_patterns(ply)
        columns = child_columns(ply) if ply < cells else np.empty((0, 0), np.uint32)
        layer = np.empty((len(filled), len(held)), np.int8)
        needs = endgame.last_movers_needs(ply)
        work = partial(_solve_rows, layer, cells, filled, held, needs, children, ranks(cells), columns)
        over_rows(work, *layer.shape, deadline, advance)
        yield ply, layer
        children = layer


def solve_position(
    game: Game, board: Sequence[int], deadline: float | None = None, advance: Callable[[float], None] | None = None
) -> tuple[int, tuple[int, ...]]:
    """The value for X of an unfinished position, and every move that keeps it."""
    endgame = Endgame.of(game, board)
    worths = next(layer[:, 0].tolist() for ply, layer in layers(endgame, deadline, advance) if ply == 1)
    most = max(worths)
    best = tuple(cell for cell, worth in zip(endgame.open_cells, worths, strict=True) if worth == most)
    return most * endgame.player, best


@cache
def _lines_by_column(game: Game) -> NDArray[np.intp]:
    return np.ascontiguousarray(np.array(winning_lines(game), np.intp).T)


@njit("int64(int64, int64)", cache=True, nogil=True)
def squeeze(cells: int, filled: int) -> int:
    """A subset of the filled cells as a pattern: bit i says whether it holds the i-th filled cell."""
    pattern, bit = 0, 1
    while filled:
        if cells & filled & -filled:
            pattern |= bit
        bit <<= 1
        filled &= filled - 1
    return pattern


@njit(cache=True, nogil=True)
def _solve_rows(
    layer: Layer,
    cells: int,
    filled_by_row: Masks,
    held: Masks,
    needs: Masks,
    children: Layer,
    rank: Masks,
    columns: Masks,
    start: int,
    stop: int,
) -> None:
    """A position is worth 1 if its last move made a line, else the opposite of the best reply, else 0."""
    for row in range(start, stop):
        filled, worth = filled_by_row[row], layer[row]
        for column in range(len(worth)):
            worth[column] = -1 if len(children) else 0
        place = 0
        for cell in range(cells):
            if filled >> cell & 1:
                place += 1
                continue
            replies, reply_column = children[rank[filled | 1 << cell]], columns[place]
            for column in range(len(worth)):
                worth[column] = max(worth[column], replies[reply_column[column]])
        for column in range(len(worth)):
            worth[column] = -worth[column]
        for need in needs:
            if need & filled == need:
                line = np.uint32(squeeze(need, filled))
                for column in range(len(worth)):
                    worth[column] = 1 if held[column] & line == line else worth[column]
