"""The seeded work that contestants are timed on."""

from random import Random

from harness.verify.boards import random_game, unfinished
from harness.verify.questions import with_open_cells
from harness.workers.workloads import Choices, Slices
from strategies import Game

WHOLE_GAMES_UP_TO = 64
"""Cells. On a larger board, only a slice of each game is timed."""
TWIST_OPEN_CELLS = 3
_MOVES_OF_WHOLE_GAMES = 400
_SLICES, _SLICE_LENGTH = 2, 64


def for_win_checks(game: Game, seed: int) -> Slices:
    """Random games in which nobody wins before the board is half full, so that larger boards hold more marks."""
    rng = Random(f"{seed} {game} timing")
    if game.cells > WHOLE_GAMES_UP_TO:
        games = [random_game(game, rng, lasting=game.cells // 2) for _ in range(_SLICES)]
        start = min(game.cells // 4, min(map(len, games)) // 2)
        return Slices(tuple(moves[: start + _SLICE_LENGTH] for moves in games), start)
    games = []
    while sum(map(len, games)) < _MOVES_OF_WHOLE_GAMES:
        games.append(random_game(game, rng, lasting=game.cells // 2))
    return Slices(tuple(games), 0)


def for_selectors(game: Game, seed: int) -> Choices:
    """The empty board; but no plain search gets far in a twist game, so there, late positions."""
    if game.is_mnk:
        return Choices(((),), _late_position(game, seed), seed)
    return from_open_cells(game, seed, TWIST_OPEN_CELLS, 2)


def from_open_cells(game: Game, seed: int, open_cells: int, count: int) -> Choices:
    positions = tuple(question.moves for question in with_open_cells(game, seed, open_cells, 4 * count)[:count])
    return Choices(positions, _late_position(game, seed), seed)


def _late_position(game: Game, seed: int) -> tuple[int, ...] | None:
    rng = Random(f"{seed} {game} warm-up")
    found = (
        unfinished(game, rng, open_cells)
        for open_cells in ((3, 4, 6) if game.is_mnk else (2, 3))
        if open_cells < game.cells
    )
    return next((moves for moves in found if moves is not None), None)
