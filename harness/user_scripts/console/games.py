"""The rules of 3x3, and the games to play on a console program, the most telling first."""

import random
from collections.abc import Hashable, Sequence
from functools import cache
from itertools import combinations

from harness.games.lines import winning_lines
from harness.user_scripts.conventions.probes import CLASSIC, outcome

DRAW = 0
LINES = winning_lines(CLASSIC)
Moves = tuple[int, ...]

_POOL = 1500


def sample_games(count: int) -> list[Moves]:
    return list(_in_order()[:count])


def short_win(line: Sequence[int]) -> Moves:
    """The first player takes this line in three moves."""
    one, two = [cell for cell in range(9) if cell not in line][:2]
    return line[0], one, line[1], two, line[2]


def completed_lines(moves: Sequence[int]) -> tuple[Moves, ...]:
    """Those of the player who moved last."""
    return _lines_among(frozenset(moves[::-2]))


@cache
def _lines_among(cells: frozenset[int]) -> tuple[Moves, ...]:
    return tuple(line for line in LINES if cells.issuperset(line))


def outcome_of(moves: Sequence[int]) -> int | None:
    return outcome(CLASSIC, moves)


def is_over(moves: Sequence[int]) -> bool:
    return outcome_of(moves) is not None


@cache
def possible_outcomes(moves: Moves) -> frozenset[int]:
    """Those that some way of going on reaches."""
    if (end := outcome_of(moves)) is not None:
        return frozenset({end})
    ordered = [*moves]  # so that all the games that lead to one position share its result
    ordered[0::2], ordered[1::2] = sorted(moves[0::2]), sorted(moves[1::2])
    if moves != tuple(ordered):
        return possible_outcomes(tuple(ordered))
    return frozenset().union(*(possible_outcomes((*moves, cell)) for cell in free(moves)))


def free(moves: Sequence[int]) -> list[int]:
    return [cell for cell in range(9) if cell not in moves]


def drawn(moves: Moves, marks: Sequence[str]) -> tuple[str, ...]:
    """What each cell shows, with an empty string for a blank."""
    return tuple(marks[moves.index(cell) % 2] if cell in moves else "" for cell in range(9))


def winning_cells(moves: Moves) -> list[int]:
    """Those with which the next player would win."""
    return [cell for cell in free(moves) if completed_lines((*moves, cell))]


def _threats(moves: Moves) -> list[int]:
    """The cells with which the player who has just moved would win."""
    return winning_cells((*moves, -1))


def _greedy(moves: Moves) -> list[int]:
    """Wins, whatever the computer threatens, and otherwise loses."""
    return winning_cells(moves) or free(moves)


def _forking(moves: Moves) -> list[int]:
    """Beats a computer that only blocks."""
    forks = (cell for cell in free(moves) if len(_threats((*moves, cell))) > 1)
    return winning_cells(moves) or _threats(moves) or list(forks) or free(moves)


def _stalling(moves: Moves) -> list[int]:
    """Reaches draws, and wins on the ninth move."""
    wins = winning_cells(moves)
    return _threats(moves) or [cell for cell in free(moves) if cell not in wins] or wins


TACTICS = free, _greedy, _forking, _stalling, _stalling
"""Ways to play against the computer. Each gives the cells to choose from, and leads to other endings."""


@cache
def _in_order() -> tuple[Moves, ...]:
    """Each pass covers one kind of feature, greedily, with games from a random pool."""
    chance = random.Random(0)
    pool = sorted({_played_out(chance.sample(range(9), 9)) for _ in range(_POOL)})
    chance.shuffle(pool)
    chosen: dict[Moves, None] = {}
    for kind in zip(*map(_features, pool), strict=True):
        shown = dict(zip(pool, kind, strict=True))
        seen = {feature for moves in chosen for feature in shown[moves]}
        while shown := {moves: new for moves, features in shown.items() if (new := features - seen)}:
            best = max(shown, key=lambda moves: len(shown[moves]))
            seen |= shown[best]
            chosen[best] = None
    return (*chosen, *(moves for moves in pool if moves not in chosen))


def _played_out(order: Sequence[int]) -> Moves:
    return next(tuple(order[:count]) for count in range(5, 10) if is_over(order[:count]))


def _features(moves: Moves) -> list[set[Hashable]]:
    """What a finished game puts to the test, by kind. The kinds that show most faults come first."""
    length, side, lines = len(moves), len(moves) % 2, completed_lines(moves)
    empty_lines = _lines_among(frozenset(free(moves)))
    return [
        {(length, len(lines))},
        # Each line for each player, in the fewest moves.
        {(length, lines)} if length < 7 else set(),
        # Each line on a full board, and each last cell of a draw.
        {lines or moves[-1]} if length == 9 and len(lines) < 2 else set(),
        # Each three cells that a player holds while the game goes on.
        {(player, three) for player in (0, 1) for three in combinations(sorted(moves[:-1][player::2]), 3)},
        # A win beside each empty line, which a careless check takes for three of a kind and stops at.
        {(side, line, empty) for line in lines for empty in empty_lines},
        # Each line completed at each of its cells, and then at each length of game.
        {(side, line, moves[-1]) for line in lines},
        {(length, lines or frozenset(moves[::2]))},
    ]
