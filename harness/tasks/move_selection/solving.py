"""Who finds the best move at least cost? The timed games, and the sizes of the trees that they search."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

from harness.errors import UsageError
from harness.games.random_games import Moves, unfinished
from harness.loading.contestant import Contestant
from harness.measure.groups import TimingGroup, workload_name
from harness.results import Results, Row, TimedGame, TreeSize
from harness.system.cache import cached
from harness.tasks.base import Comparison, by_size, label
from harness.tasks.move_selection import cases
from harness.tasks.move_selection.suite import is_ending, is_solved
from harness.tasks.move_selection.workload import OneChoice, WholeGame
from harness.tasks.replay import to_move
from harness.terms import Task
from harness.truth import oracle
from strategies import Game, O, X
from strategies.symmetry import symmetries

_OPEN_CELLS_IN_A_TWIST_GAME = 3
"""No plain search gets far from its empty board."""
_SECONDS_FOR_A_CONTROL = 0.01
"""The control is timed twice, so it had better be quick, yet not so quick that its time is mostly noise."""


def groups(comparison: Comparison) -> Iterator[TimingGroup]:
    """For each solved game, all who gave answers on it within the cap. A wrong selector is timed too."""
    for game in filter(is_solved, by_size(comparison.games)):
        rows, (field, work) = comparison.rows_on(Task.MOVE_SELECTION, game), _field(comparison, game)
        if field and work.units:
            control = min(field, key=lambda each: _unfitness_as_control(rows[each.name]))
            yield TimingGroup(label(Task.MOVE_SELECTION, game), game, work, field, control=control)


def with_costs(comparison: Comparison, results: Results) -> Results:
    """Say what game each row was timed on, or passed the cap on, and add the size of each game's tree."""
    works = {game.name: _field(comparison, game)[1] for game in filter(is_solved, comparison.games)}

    def described(row: Row) -> Row:
        if row.task is not Task.MOVE_SELECTION or row.game not in works or not (row.seconds or row.slower_than):
            return row
        work = works[row.game]
        return replace(
            row,
            timed_game=TimedGame(choices=work.units, sides=work.sides, nodes=row.nodes),
            nodes=row.nodes and math.ceil(row.nodes / work.units),
            workload=workload_name(label(row.task, row.game), work),
        )

    counted = (game for game in by_size(comparison.games) if game.name in works and game.is_mnk)
    return replace(results, results=tuple(map(described, results.results)), trees=tuple(map(tree_size, counted)))


def whole_game(game: Game, sides: tuple[int, ...] = (X, O)) -> WholeGame:
    last = cases.line_of_best_play(game)[-1]
    return WholeGame((*last.moves, last.best[0]), sides, _ending(game, sides))


def one_choice(game: Game, seed: int, open_cells: int | None) -> OneChoice:
    """Where the table reaches, the position is one in which a move can be wrong."""
    if open_cells is None:
        open_cells = game.cells if game.is_mnk else _OPEN_CELLS_IN_A_TWIST_GAME
    if open_cells == game.cells:
        found: list[Moves] = [()]
    elif not 0 < open_cells < game.cells:
        found = []
    elif open_cells > oracle.reach(game):
        found = cases.seeded_positions(game, seed, open_cells, 4)
    else:
        found = [position.moves for position in cases.with_open_cells(game, seed, open_cells, 4)]
    if not found:
        raise UsageError(f"found no unfinished position of {game} with {open_cells} open cells")
    return OneChoice(found[0], _ending(game, (to_move(found[0]),)), seed)


@cached
def tree_size(game: Game) -> TreeSize:
    from harness.truth.mnk import reachable  # numba is slow to load, and a cached size does without it

    plies, nodes, unfinished_games = reachable.count_plies(game), 0, 1
    for ply in plies[1:]:
        games = unfinished_games * (game.cells - ply.ply + 1)
        nodes += games
        unfinished_games = games - sum(ply.games.values())
    positions = sum(sum(ply.by_value.values()) for ply in plies)
    # Burnside's lemma: the classes number as many as the positions that the average symmetry leaves unchanged.
    unchanged = [positions, *(sum(map(len, reachable.boards_by_ply(game, each))) for each in symmetries(game)[1:])]
    return TreeSize(game=game.name, nodes=nodes, positions=positions, classes=sum(unchanged) // len(unchanged))


def _field(comparison: Comparison, game: Game) -> tuple[tuple[Contestant, ...], WholeGame]:
    """All must do the same work, so a selector that plays only one side has all of them timed on that side's moves."""
    answered = comparison.answered(Task.MOVE_SELECTION, game)
    fields = {sides: tuple(each for each in answered if {*sides} <= {*each.sides}) for sides in ((X, O), (O,), (X,))}
    sides = max(fields, key=lambda sides: len(fields[sides]))
    return fields[sides], whole_game(game, sides)


def _unfitness_as_control(row: Row) -> float:
    return abs(math.log(row.longest_choice / _SECONDS_FOR_A_CONTROL)) if row.longest_choice else math.inf


def _ending(game: Game, sides: Sequence[int]) -> Moves | None:
    rng = Random(f"{game} warm-up")
    found = (unfinished(game, rng, open_cells) for open_cells in range(2, game.cells) if is_ending(game, open_cells))
    return next((moves for moves in found if moves is not None and to_move(moves) in sides), None)
