"""The exact value and every best move of a position. Safe to call from several threads at once.

The compiled modules are imported on first use, so that importing this one costs nothing.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress

from harness.games import mnk
from harness.truth import twist
from strategies.game import Game

SOLVED_WHOLE = 16
"""An m,n,k game of up to this many cells is solved once and remembered."""
_CHEAP_OPEN_CELLS = 15


@dataclass(frozen=True)
class Analysis:
    value: int
    """For X: 1 win, 0 draw, -1 loss."""
    best: tuple[int, ...]
    """Every move that keeps the value, in ascending order; none once the game is over."""


def is_solved_whole(game: Game) -> bool:
    return game.is_mnk and game.cells <= SOLVED_WHOLE


def outcome(game: Game, board: Sequence[int]) -> int | None:
    """The value for X if the game is over, else None."""
    return mnk.outcome(game, board) if game.is_mnk else twist.outcome(game, board)


def check_reachable(game: Game, board: Sequence[int]) -> None:
    """Raise ValueError, with the cause, unless some legal game passes through this board."""
    (mnk.check_reachable if game.is_mnk else twist.check_reachable)(game, board)


def reach(game: Game) -> int:
    """The most open cells at which `analyse` takes no more than about 50 ms."""
    if not game.is_mnk:
        return twist.reach(game)
    return game.cells if is_solved_whole(game) else _CHEAP_OPEN_CELLS


def analyse(game: Game, board: Sequence[int]) -> Analysis:
    """Solve a reachable position. Past `reach`, time and memory triple with each open cell."""
    return analyse_many(game, [board])[0]


def analyse_many(game: Game, boards: Iterable[Sequence[int]]) -> list[Analysis]:
    if not game.is_mnk:
        return [Analysis(*twist.analyse(game, board)) for board in boards]
    if is_solved_whole(game):
        return _look_up(game, list(boards))
    return [_complete(game, board) for board in boards]


def _look_up(game: Game, boards: list[Sequence[int]]) -> list[Analysis]:
    import numpy as np

    from harness.truth.mnk.solved import solved_game

    values, best = solved_game(game).look_up(np.array(boards, np.int8).reshape(len(boards), game.cells))
    cells = range(game.cells)
    return [
        Analysis(value, tuple(compress(cells, keeps)))
        for value, keeps in zip(values.tolist(), best.tolist(), strict=True)
    ]


def _complete(game: Game, board: Sequence[int]) -> Analysis:
    from harness.truth.mnk.table import solve_position

    result = mnk.outcome(game, board)
    return Analysis(*solve_position(game, board)) if result is None else Analysis(result, ())
