"""The exact value and every best move of a position. Safe to call from several threads at once.

The compiled modules are imported on first use, so that importing this one costs nothing.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import compress

from harness.errors import UsageError
from harness.games.family import family_of
from harness.terms import SOLVED_WHOLE
from harness.truth import twist
from strategies.game import Game, Rules

_CHEAP_OPEN_CELLS = 15


@dataclass(frozen=True)
class Analysis:
    value: int
    """For X: 1 win, 0 draw, -1 loss."""
    best: tuple[int, ...]
    """Every move that keeps the value, in ascending order; none once the game is over."""
    unsettled: tuple[int, ...] = ()
    """The moves that a short search left open, and that `best` may therefore lack. The oracle leaves none."""


@dataclass(frozen=True)
class FamilySolver:
    reach: Callable[[Game], int]
    analyse_many: Callable[[Game, list[Sequence[int]]], list[Analysis]]


def is_solved_whole(game: Game) -> bool:
    return game.is_mnk and game.cells <= SOLVED_WHOLE


def reach(game: Game) -> int:
    """The most open cells at which `analyse` takes no more than about 50 ms."""
    return _solver(game).reach(game)


def analyse(game: Game, board: Sequence[int]) -> Analysis:
    """Solve a reachable position. Past `reach`, time and memory triple with each open cell."""
    return analyse_many(game, [board])[0]


def analyse_many(game: Game, boards: Iterable[Sequence[int]]) -> list[Analysis]:
    return _solver(game).analyse_many(game, list(boards))


def _solver(game: Game) -> FamilySolver:
    if game.rules not in SOLVERS:
        raise UsageError(f"there is no exact solver for {game.rules} games")
    return SOLVERS[game.rules]


def _mnk_reach(game: Game) -> int:
    return game.cells if is_solved_whole(game) else _CHEAP_OPEN_CELLS


def _analyse_mnk(game: Game, boards: list[Sequence[int]]) -> list[Analysis]:
    return _look_up(game, boards) if is_solved_whole(game) else [_complete(game, board) for board in boards]


def _analyse_twist(game: Game, boards: list[Sequence[int]]) -> list[Analysis]:
    return [Analysis(*twist.analyse(game, board)) for board in boards]


SOLVERS = {
    Rules.MNK: FamilySolver(_mnk_reach, _analyse_mnk),
    Rules.TWIST: FamilySolver(twist.reach, _analyse_twist),
}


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

    result = family_of(game).outcome(board)
    return Analysis(*solve_position(game, board)) if result is None else Analysis(result, ())
