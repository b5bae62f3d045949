"""The seeded work that selectors are timed on, and who is timed on it."""

import math
from collections.abc import Iterator, Sequence
from random import Random

from harness.games.family import family_of
from harness.games.random_games import unfinished
from harness.measure.groups import TimingGroup
from harness.results import Row
from harness.tasks.base import Comparison, label
from harness.tasks.move_selection import cases
from harness.tasks.move_selection.suite import suite_of
from harness.tasks.move_selection.workload import Choices
from harness.terms import Task, Verdict
from harness.truth import oracle
from strategies import Game, O, X

LATE_OPEN_CELLS = 3
EMPTY_BOARD = "empty board"
_FEWEST_TIMED, _LEAST_SHARE_TIMED = 12, 1 / 16


def part_label(game: Game | str | None, part: str) -> str:
    return f"{label(Task.MOVE_SELECTION, game)} {part}"


def groups(comparison: Comparison, game: Game, control: str) -> Iterator[TimingGroup]:
    """One for each stage, with those who answered all of it, and one for the empty board. The latest come first."""
    rows = {row.strategy: row for row in comparison.rows if row.game == game.name and _has_answered(row)}
    field = [each for each in comparison.contestants if each.task is Task.MOVE_SELECTION and each.name in rows]
    if not field:
        return
    sides = max(((X, O), (O,), (X,)), key=lambda sides: sum({*sides} <= {*each.sides} for each in field))
    field = [each for each in field if {*sides} <= {*each.sides}]
    whole = [each for each in field if not missed_stages(rows[each.name])]
    twin = min(whole, key=lambda each: (each.name != control, *_cost(rows[each.name])), default=None)
    seed = comparison.settings.seed
    for stage, work in reversed(by_stage(game, seed, sides).items()):
        if able := tuple(each for each in field if stage not in missed_stages(rows[each.name])):
            yield TimingGroup(
                part_label(game, stage), game, work, able, control=twin, part_of=label(Task.MOVE_SELECTION, game)
            )
    if first_movers := tuple(each for each in whole if X in each.sides and game.is_mnk):
        work = from_the_empty_board(game, seed)
        yield TimingGroup(part_label(game, EMPTY_BOARD), game, work, first_movers, series=EMPTY_BOARD, brief=True)


def missed_stages(row: Row) -> set[str]:
    return {stage.name for stage in row.stages if stage.answered < stage.positions}


def by_stage(game: Game, seed: int, sides: Sequence[int] = (X, O)) -> dict[str, Choices]:
    """The same share of each stage, evenly spread from its earliest position to its latest."""
    stages = {
        name: sorted((each.moves for each in positions if each.player in sides), key=len)
        for name, positions in suite_of(game, seed).stages.items()
    }
    share, work = max(_LEAST_SHARE_TIMED, _FEWEST_TIMED / max(_FEWEST_TIMED, sum(map(len, stages.values())))), {}
    for name, positions in stages.items():
        if count := math.ceil(share * len(positions)):
            spread = tuple(positions[(2 * index + 1) * len(positions) // (2 * count)] for index in range(count))
            work[name] = Choices(spread[::-1], _late_position(game, seed), seed)
    return work


def from_the_empty_board(game: Game, seed: int) -> Choices:
    return Choices(((),), _late_position(game, seed), seed)


def from_open_cells(game: Game, seed: int, open_cells: int) -> Choices:
    """One position, if any is found. Where the table reaches, it is one in which a move can be wrong."""
    if open_cells <= oracle.reach(game):
        positions = [question.moves for question in cases.with_open_cells(game, seed, open_cells, 4)]
    else:
        positions = cases.seeded_positions(game, seed, open_cells, 4)
    return Choices(tuple(positions[:1]), _late_position(game, seed), seed)


def _has_answered(row: Row) -> bool:
    return row.verdict in (Verdict.CORRECT, Verdict.WRONG) and bool(row.stages)


def _cost(row: Row) -> tuple[bool, float]:
    return row.source is not None, max(stage.slowest or 0.0 for stage in row.stages)


def _late_position(game: Game, seed: int) -> tuple[int, ...] | None:
    rng = Random(f"{seed} {game} warm-up")
    found = (
        unfinished(game, rng, open_cells)
        for open_cells in ((3, 4, 6) if family_of(game).moves_per_cell == 1 else (2, 3))
        if open_cells < game.cells
    )
    return next((moves for moves in found if moves is not None), None)
