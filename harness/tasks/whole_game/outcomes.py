"""What the referee says of a game."""

from collections.abc import Sequence
from functools import cache

from harness.games.referee import Referee
from harness.tasks.whole_game.in_worker import GAME

DRAW = 0


def outcome_of(moves: Sequence[int]) -> int | None:
    return Referee(GAME, moves).outcome if len(moves) >= 2 * GAME.k - 1 else None


def possible_outcomes(moves: Sequence[int]) -> frozenset[int]:
    """Those that some way of going on reaches."""
    return _reachable(tuple(sorted(moves[::2])), tuple(sorted(moves[1::2])))


@cache
def _reachable(xs: tuple[int, ...], os: tuple[int, ...]) -> frozenset[int]:
    referee = Referee(GAME, [cells[index] for index in range(len(xs)) for cells in (xs, os) if index < len(cells)])
    found: set[int] = set()
    for move in referee.moves():
        outcome = referee.play(move)
        found |= possible_outcomes(referee.history) if outcome is None else {outcome}
        referee.undo()
    return frozenset(found)
