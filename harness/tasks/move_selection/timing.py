"""The seeded work that selectors are timed on."""

from random import Random

from harness.games.family import family_of
from harness.games.random_games import unfinished
from harness.tasks.move_selection.cases import with_open_cells
from harness.tasks.move_selection.workload import Choices
from strategies import Game

LATE_OPEN_CELLS = 3


def for_selectors(game: Game, seed: int) -> Choices:
    """The empty board; but no plain search gets far in any but an m,n,k game, so there, late positions."""
    if game.is_mnk:
        return Choices(((),), _late_position(game, seed), seed)
    return from_open_cells(game, seed, LATE_OPEN_CELLS, 2)


def from_open_cells(game: Game, seed: int, open_cells: int, count: int) -> Choices:
    positions = tuple(question.moves for question in with_open_cells(game, seed, open_cells, 4 * count)[:count])
    return Choices(positions, _late_position(game, seed), seed)


def _late_position(game: Game, seed: int) -> tuple[int, ...] | None:
    rng = Random(f"{seed} {game} warm-up")
    found = (
        unfinished(game, rng, open_cells)
        for open_cells in ((3, 4, 6) if family_of(game).moves_per_cell == 1 else (2, 3))
        if open_cells < game.cells
    )
    return next((moves for moves in found if moves is not None), None)
