"""Every reachable position of a solved game, each as its id, with its value, best moves and symmetry class."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from harness.errors import UsageError
from harness.games.family import family_of
from harness.games.twist import TURNS
from harness.terms import SOLVED_WHOLE
from harness.tools.datasets.splitting import held_out
from harness.truth.oracle import is_solved_whole
from strategies.game import EMPTY, TRITEGO, Game, O, X
from strategies.symmetry import symmetries

Ids = NDArray[np.int32]
Boards = NDArray[np.int8]
Flags = NDArray[np.bool_]

ROWS_AT_ONCE = 1 << 15

_HALF = 8  # an id is looked up in two halves of this many cells
_HALF_DIGITS = np.arange(3**_HALF, dtype=np.int32)[:, None] // 3 ** np.arange(_HALF, dtype=np.int32) % 3
_HALF_BOARDS = np.array([EMPTY, X, O], np.int8)[_HALF_DIGITS]


@dataclass(frozen=True)
class PositionOptions:
    """Which positions to export."""

    one_per_class: bool = False
    sample: int | None = None
    test_fraction: float | None = None
    seed: int = 0


@dataclass(frozen=True, eq=False)
class ChosenPositions:
    game: Game
    ids: Ids
    is_test: Flags | None


def check_solved(game: Game) -> None:
    if not (is_solved_whole(game) or game == TRITEGO):
        raise UsageError(
            f"positions data covers the games that are solved whole: boards of up to {SOLVED_WHOLE} cells, "
            f"and tritego. {game} is not one."
        )


def select(game: Game, choice: PositionOptions) -> ChosenPositions:
    """The chosen positions, in ascending order of id. A class has the same side whatever is sampled."""
    split_random, sample_random = np.random.default_rng(choice.seed).spawn(2)
    ids = canonical_ids(game) if choice.one_per_class else reachable_ids(game)
    if choice.sample:
        if choice.sample > len(ids):
            things = "classes" if choice.one_per_class else "positions"
            raise UsageError(f"--sample {choice.sample} is more than the {len(ids):,} {things} of {game}")
        ids = np.sort(sample_random.choice(ids, choice.sample, replace=False))
    if not choice.test_fraction:
        return ChosenPositions(game, ids, None)
    classes = canonical_ids(game)
    test_classes = classes[held_out(classes, choice.test_fraction, split_random)]
    return ChosenPositions(game, ids, np.isin(classes_of(game, ids), test_classes))


@lru_cache(maxsize=4)
def canonical_ids(game: Game) -> Ids:
    """The least position of every class, in ascending order."""
    ids = reachable_ids(game)
    return np.concatenate([ids[rows][classes_of(game, ids[rows]) == ids[rows]] for rows in pieces(len(ids))])


@lru_cache(maxsize=4)
def reachable_ids(game: Game) -> Ids:
    """In ascending order."""
    if game == TRITEGO:
        from harness.truth.twist.tritego import images, reachable_classes

        ids = np.sort(np.concatenate([images(least).ravel() for least, _ in reachable_classes()]))
        return np.compress(np.append(True, ids[1:] != ids[:-1]), ids)  # a symmetric board is its own image
    from harness.truth.mnk.reachable import boards_by_ply

    return np.sort(np.concatenate([ids_of(boards) for boards in boards_by_ply(game)]))


def pieces(rows: int) -> Iterator[slice]:
    return (slice(start, start + ROWS_AT_ONCE) for start in range(0, rows, ROWS_AT_ONCE))


def ids_of(boards: Boards) -> Ids:
    ids = np.zeros(len(boards), np.int32)
    for marks in boards.T[::-1]:
        ids *= 3
        ids += np.where(marks == O, np.int8(2), marks)
    return ids


def boards_of(game: Game, ids: Ids) -> Boards:
    high, low = np.divmod(ids, 3**_HALF)
    return np.ascontiguousarray(np.hstack([_HALF_BOARDS[low], _HALF_BOARDS[high]])[:, : game.cells])


def classes_of(game: Game, ids: Ids) -> Ids:
    """The canonical id of each board."""
    high, low = np.divmod(ids, 3**_HALF)
    least = ids.copy()
    for from_low, from_high in _image_shares(game):
        np.minimum(least, from_low[low] + from_high[high], out=least)
    return least


@cache
def _image_shares(game: Game) -> NDArray[np.int32]:
    """[symmetry, half, half's id]: what that half of a board adds to the id of its image."""
    powers = np.zeros((len(symmetries(game)), 2 * _HALF), np.int32)
    powers[:, : game.cells] = 3 ** np.argsort(symmetries(game), axis=1)
    return powers.reshape(-1, 2, _HALF) @ _HALF_DIGITS.T


def solutions(game: Game, ids: Ids) -> tuple[NDArray[np.int8], Flags]:
    """For each reachable position, its value for X, and for each move whether it keeps that value."""
    if game == TRITEGO:
        return _tritego_solutions(ids)
    from harness.truth.mnk.solved import solved_game

    return solved_game(game).look_up(boards_of(game, ids))


def _tritego_solutions(ids: Ids) -> tuple[NDArray[np.int8], Flags]:
    from harness.truth.twist.tritego import POWERS, has_line, solved, turns

    scores, boards = solved(), boards_of(TRITEGO, ids)
    values, best = np.sign(scores[ids]), np.zeros((*boards.shape, TURNS), np.bool_)
    going_on = ~(has_line(ids, X) | has_line(ids, O))
    for player, lead in (X, 0), (O, 1):
        rows, cells = np.nonzero((boards == EMPTY) & (going_on & (boards.sum(axis=1) == lead))[:, None])
        placed = ids[rows] + player % 3 * POWERS[cells]
        keeps = np.sign(scores[turns(placed)]) == values[rows, None]
        keeps[has_line(placed, player)] = np.arange(TURNS) == 0  # a win at once is listed as its least integer
        best[rows, cells] = keeps
    return values, best.reshape(len(ids), family_of(TRITEGO).move_count)
