"""Tritego solved whole, backwards from the full board, and its positions counted.

A board is its id, and everything about it is looked up by its top and bottom halves. The table has one byte for each of
the 3**16 ids. Only the least board of each class is worked out, and its score is copied to its images. A move is taken
in two halves, placing and turning, so that a board costs sixteen look-ups plus eight and not their product. That
leaves so little work that numpy finishes it in less time than a kernel would take to compile.
"""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from harness.games.family import family_of
from harness.games.lines import player_to_move, winning_lines
from harness.games.twist import turn_sources, winning_placements
from harness.truth.indexing import first_marks, layer_size
from strategies.game import EMPTY, TRITEGO, O, X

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


Scores = NDArray[np.int8]

LATEST = CELLS + 1
"""A score is 0 for a draw, else `LATEST` less the ply on which the game ends, negated if O wins."""

_lock = threading.Lock()
_solved: list[Scores] = []


def solved(deadline: float | None = None, advance: Callable[[float], None] | None = None) -> Scores:
    """The score of every board with legal counts, by id. It is worked out once and remembered."""
    with _lock:
        if not _solved:
            _solved.append(solve(deadline, advance))
        elif advance:
            advance(1.0)
    return _solved[0]


def solve(deadline: float | None = None, advance: Callable[[float], None] | None = None) -> Scores:
    scores, placed = np.zeros(BOARDS, np.int8), np.zeros(BOARDS, np.int8)
    total = sum(layer_size(CELLS, ply) for ply in range(CELLS + 1))
    for ply in range(CELLS, -1, -1):
        if deadline is not None and time.monotonic() > deadline:
            raise TimeoutError
        boards = classes_at(ply)
        alike = images(boards)
        scores[alike] = _before_placing(boards, ply, placed)[:, None]
        placed[alike] = _before_turning(boards, ply, scores)[:, None]
        if advance:
            advance(layer_size(CELLS, ply) / total)
    return scores


def _before_placing(boards: Ids, ply: int, placed: Scores) -> Scores:
    """Score boards at the start of a move: by their lines if they have any, else by the best mark to place."""
    player, empty = O if ply % 2 else X, cells_with(boards, EMPTY)
    best = np.full(len(boards), -LATEST if ply < CELLS else 0, np.int8)
    for cell in range(CELLS):
        is_open = np.flatnonzero(empty & 1 << cell != 0)
        best[is_open] = np.maximum(best[is_open], player * placed[boards[is_open] + player % 3 * POWERS[cell]])
    x_line, o_line = has_line(boards, X), has_line(boards, O)
    return np.where(x_line | o_line, (x_line.astype(np.int8) - o_line) * (LATEST - ply), player * best)


def _before_turning(boards: Ids, ply: int, scores: Scores) -> Scores:
    """Score boards whose last mark is just placed: a win if it made a line, else by the best turn."""
    player = X if ply % 2 else O
    best = np.ascontiguousarray(player * scores[turns(boards)].T).max(axis=0)
    return player * np.where(has_line(boards, player), np.int8(LATEST - ply), best)


def worths(
    board: Sequence[int], deadline: float | None = None, advance: Callable[[float], None] | None = None
) -> dict[int, int]:
    """What each move on an unfinished board is worth to its player: 1, 0 or -1."""
    return {move: (score > 0) - (score < 0) for move, score in _scores(board, solved(deadline, advance)).items()}


def _scores(board: Sequence[int], table: Scores) -> dict[int, int]:
    """The score of each move for its player, so that a quicker win and a slower loss are worth more."""
    player, marks = player_to_move(board), np.array(board)
    placed = marks % 3 @ POWERS + player % 3 * POWERS * (marks == EMPTY)
    by_move = player * table[turns(placed)]
    by_move[list(winning_placements(TRITEGO, board, player))] = LATEST
    listed = by_move.ravel().tolist()
    return {move: listed[move] for move in family_of(TRITEGO).moves(board, player)}


class TritegoTactics:
    """The table knows how long each game lasts, so these choices are exact."""

    def quickest_win(self, board: Sequence[int], among: Sequence[int] = ()) -> int:
        scores = _scores(board, solved())
        return max(among or scores, key=scores.__getitem__)

    def longest_defence(self, board: Sequence[int]) -> int:
        return self.quickest_win(board)


_RESULTS = {"x": X, "o": O, "draw": 0}


def census(advance: Callable[[float], None] | None = None) -> dict[str, object]:
    """The counts, keyed as `census --json` prints them, and three more keys.

    `opening_values` has the value for X with one mark on each cell, after the turn. `opening_plies` has the length of
    each of those games when the winner hurries and the loser holds out, and `shortest_forced_win` the same for the
    empty board. `advance` is told of each fraction of the work.
    """
    scores = solved(advance=(lambda fraction: advance(fraction / 2)) if advance else None)
    positions, classes = [], []
    by_value, terminal = dict.fromkeys(_RESULTS, 0), dict.fromkeys(_RESULTS, 0)
    for boards, finished in reachable_classes():
        alike = images(boards)
        sizes, values = alike.shape[1] // (alike == boards[:, None]).sum(axis=1), np.sign(scores[boards])
        positions.append(int(sizes.sum()))
        classes.append(len(boards))
        for name, result in _RESULTS.items():
            by_value[name] += int(sizes @ (values == result))
            terminal[name] += int(sizes @ (finished & (values == result)))
        if advance:
            advance(0.5 / (CELLS + 1))
    openings = scores[POWERS].tolist()
    return {
        "value": int(np.sign(scores[0])),
        "positions_by_ply": positions,
        "positions": sum(positions),
        "classes_by_ply": classes,
        "classes": sum(classes),
        "terminal": terminal,
        "positions_by_value": by_value,
        "inventory_by_ply": [len(classes_at(ply)) for ply in range(CELLS + 1)],
        "opening_values": np.sign(openings).tolist(),
        "opening_plies": [_plies(score) for score in openings],
        "shortest_forced_win": _plies(int(scores[0])),
    }


def reachable_classes() -> Iterator[tuple[Ids, Flags]]:
    """For each ply: the least board of every class that play reaches, and whether the game is over there."""
    placed, reached = np.zeros(BOARDS, np.bool_), np.zeros(BOARDS, np.bool_)
    reached[0] = True
    for ply in range(CELLS + 1):
        boards, mover = classes_at(ply), X if ply % 2 else O
        just_placed = boards[_any_image(placed, boards)]
        won_at_once = has_line(just_placed, mover)
        reached[just_placed[won_at_once]] = True
        reached[turns(just_placed[~won_at_once])] = True
        boards = boards[_any_image(reached, boards)]
        finished = has_line(boards, X) | has_line(boards, O) | (ply == CELLS)
        yield boards, finished
        going_on = boards[~finished]
        empty = cells_with(going_on, EMPTY)
        for cell in range(CELLS):
            placed[going_on[empty & 1 << cell != 0] + -mover % 3 * POWERS[cell]] = True


def _any_image(marked: Flags, boards: Ids) -> Flags:
    """Moves are made from one board of a class, so they may have marked any board of the next."""
    return np.asarray(marked[images(boards)].any(axis=1))


def _plies(score: int) -> int | None:
    """How long the game lasts when the winner hurries and the loser holds out."""
    return LATEST - abs(score) if score else None
