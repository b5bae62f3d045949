"""The seeded work that selectors are timed on, and who is timed on it."""

import math
from collections.abc import Iterator, Sequence
from random import Random

from harness.games.random_games import Moves, unfinished
from harness.measure.groups import TimingGroup
from harness.results import Row
from harness.system.locked_cache import remembered
from harness.tasks.base import Comparison, is_exhaustive, label
from harness.tasks.move_selection import cases
from harness.tasks.move_selection.suite import is_ending, suite_of
from harness.tasks.move_selection.workload import Choices
from harness.tasks.replay import to_move
from harness.terms import Task, Verdict
from harness.truth import oracle
from strategies import Game, O, X

EMPTY_BOARD = "empty board"
_FEWEST_TIMED, _LEAST_SHARE_TIMED = 12, 1 / 16
_SLOWEST_CONTROL_SECONDS = 0.05
_SHARE_OF_CAP = 0.1
"""For an empty board whose counts are in no textbook, and that nobody asked for."""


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
    twin = min(whole, key=lambda each: _unfitness_as_control(rows[each.name], control), default=None)
    seed = comparison.settings.seed
    for stage, work in reversed(by_stage(game, seed, sides).items()):
        if able := tuple(each for each in field if stage not in missed_stages(rows[each.name])):
            yield TimingGroup(
                part_label(game, stage), game, work, able, control=twin, part_of=label(Task.MOVE_SELECTION, game)
            )
    if first_movers := tuple(each for each in whole if X in each.sides and game.is_mnk):
        is_routine = comparison.uses_default_games and all(each.code.is_built_in for each in first_movers)
        yield TimingGroup(
            part_label(game, EMPTY_BOARD),
            game,
            choices(game, seed, [()]),
            first_movers,
            cap=comparison.settings.cap * _SHARE_OF_CAP if is_routine and not is_exhaustive(game) else None,
            series=EMPTY_BOARD,
            brief=True,
        )


def missed_stages(row: Row) -> set[str]:
    return {stage.name for stage in row.stages if stage.answered < stage.positions}


def by_stage(game: Game, seed: int, sides: Sequence[int] = (X, O)) -> dict[str, Choices]:
    """The same share of each stage, evenly spread from its latest position to its earliest."""
    stages = {
        name: sorted((each.moves for each in positions if each.player in sides), key=len, reverse=True)
        for name, positions in suite_of(game, seed).stages.items()
    }
    share, work = max(_LEAST_SHARE_TIMED, _FEWEST_TIMED / max(_FEWEST_TIMED, sum(map(len, stages.values())))), {}
    for name, positions in stages.items():
        if count := math.ceil(share * len(positions)):
            spread = [positions[(2 * index + 1) * len(positions) // (2 * count)] for index in range(count)]
            work[name] = choices(game, seed, spread, sides)
    return work


def with_open_cells(game: Game, seed: int, open_cells: int) -> list[Moves]:
    """One position, if any is found. Where the table reaches, it is one in which a move can be wrong."""
    if open_cells > oracle.reach(game):
        return cases.seeded_positions(game, seed, open_cells, 4)[:1]
    return [question.moves for question in cases.with_open_cells(game, seed, open_cells, 4)[:1]]


def choices(game: Game, seed: int, positions: Sequence[Moves], sides: Sequence[int] = (X, O)) -> Choices:
    endings = [moves for moves in _endings(game, seed) if to_move(moves) in sides and moves not in positions]
    return Choices(tuple(positions), endings[0] if endings else None, seed, endings[-1] if endings else None)


def _has_answered(row: Row) -> bool:
    return row.task is Task.MOVE_SELECTION and row.verdict in (Verdict.CORRECT, Verdict.WRONG)


def _unfitness_as_control(row: Row, preferred: str) -> tuple[bool, bool, float]:
    """The control is timed twice, so it had better be quick."""
    slowest = max((stage.slowest or 0.0 for stage in row.stages), default=math.inf)
    return row.strategy != preferred or slowest > _SLOWEST_CONTROL_SECONDS, row.source is not None, slowest


@remembered(16)
def _endings(game: Game, seed: int) -> list[Moves]:
    """One with each number of open cells, the fewest first."""
    rng = Random(f"{seed} {game} warm-up")
    found = (unfinished(game, rng, open_cells) for open_cells in range(2, game.cells) if is_ending(game, open_cells))
    return [moves for moves in found if moves is not None]
