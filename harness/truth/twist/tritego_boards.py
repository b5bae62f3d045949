"""Arrays of Tritego boards, each as its id. Everything about a board is looked up by its top and bottom halves."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from harness.games.lines import winning_lines
from harness.games.twist import turn_sources
from harness.truth.indexing import first_marks
from strategies.game import TRITEGO, O, X

Ids = NDArray[np.int32]
Flags = NDArray[np.bool_]

CELLS = TRITEGO.cells
BOARDS = 3**CELLS
POWERS = 3 ** np.arange(CELLS, dtype=np.int32)

_HALF_CELLS = CELLS // 2
_HALF_BOARDS = 3**_HALF_CELLS
_DIGITS = np.arange(_HALF_BOARDS, dtype=np.int32)[:, None] // POWERS[:_HALF_CELLS] % 3
_GRID = np.arange(CELLS).reshape(TRITEGO.rows, TRITEGO.cols)


def _by_halves(permutations: Sequence[Sequence[int]]) -> Ids:
    """[half, half board, permutation]: what each half of a board adds to the id of the permuted board."""
    shares: Ids = _DIGITS @ POWERS[np.argsort(permutations)].T.reshape(2, _HALF_CELLS, -1)
    return shares


_TURNS = _by_halves(turn_sources(TRITEGO))
_SYMMETRIES = _by_halves([np.rot90(side, times).ravel().tolist() for side in (_GRID, _GRID.T) for times in range(4)])
_CELLS_WITH = np.array([(digit == _DIGITS) @ (1 << np.arange(_HALF_CELLS)) for digit in range(3)], np.uint16)
_LINES = np.array([sum(1 << cell for cell in line) for line in winning_lines(TRITEGO)], np.uint16)[:, None]
_HAS_LINE: Flags = (np.arange(1 << CELLS, dtype=np.uint16) & _LINES == _LINES).any(axis=0)


def turns(boards: Ids) -> Ids:
    """[board, turn]: each board after each of the eight turns."""
    return _permuted(boards, _TURNS)


def images(boards: Ids) -> Ids:
    """[board, symmetry]: each board under each of the eight symmetries."""
    return _permuted(boards, _SYMMETRIES)


def _permuted(boards: Ids, shares: Ids) -> Ids:
    bottom, top = np.divmod(boards, _HALF_BOARDS)
    permuted: Ids = shares[0].take(top, axis=0) + shares[1].take(bottom, axis=0)
    return permuted


def cells_with(boards: Ids, mark: int) -> NDArray[np.uint16]:
    """For each board, the mask of the cells that hold a mark, or that are empty."""
    bottom, top = np.divmod(boards, _HALF_BOARDS)
    cells: NDArray[np.uint16] = _CELLS_WITH[mark % 3].take(top) | _CELLS_WITH[mark % 3].take(bottom) << _HALF_CELLS
    return cells


def has_line(boards: Ids, player: int) -> Flags:
    return _HAS_LINE.take(cells_with(boards, player))


@cache
def classes_at(ply: int) -> Ids:
    """The least board of every class with the marks of this ply, reachable or not."""
    xs, os = first_marks(ply), ply // 2
    splits = ((x, o) for x in range(xs + 1) for o in range(os + 1))
    return np.concatenate([_least(_halves_with(x, o), _halves_with(xs - x, os - o)) for x, o in splits])


@cache
def _halves_with(xs: int, os: int) -> NDArray[np.intp]:
    return np.flatnonzero(((_DIGITS == X % 3).sum(axis=1) == xs) & ((_DIGITS == O % 3).sum(axis=1) == os))


def _least(tops: NDArray[np.intp], bottoms: NDArray[np.intp]) -> Ids:
    """Of the boards made of any of these tops and any of these bottoms, those that no symmetry makes less."""
    shares = zip(_SYMMETRIES[1, bottoms].T, _SYMMETRIES[0, tops].T, strict=True)
    boards, *others = (np.add.outer(bottom, top) for bottom, top in shares)
    least: Ids = boards[np.all([boards <= other for other in others], axis=0)]
    return least
