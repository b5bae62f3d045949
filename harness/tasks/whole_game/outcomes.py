"""What the referee says of a game."""

from functools import cache

from harness.games.referee import Referee
from harness.tasks.whole_game.in_worker import GAME

DRAW = 0


@cache
def outcome_of(moves: tuple[int, ...]) -> int | None:
    return Referee(GAME, moves).outcome if len(moves) >= 2 * GAME.k - 1 else None


def possible_outcomes(moves: tuple[int, ...]) -> frozenset[int]:
    """Those that some way of going on reaches."""
    if (outcome := outcome_of(moves)) is not None:
        return frozenset({outcome})
    return _reachable(tuple(sorted(moves[::2])), tuple(sorted(moves[1::2])))


@cache
def _reachable(xs: tuple[int, ...], os: tuple[int, ...]) -> frozenset[int]:
    referee = Referee(GAME, [cells[index] for index in range(len(xs)) for cells in (xs, os) if index < len(cells)])
    return frozenset().union(*(possible_outcomes((*referee.history, move)) for move in referee.moves()))
