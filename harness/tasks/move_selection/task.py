"""The move-selection task."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from harness.errors import UsageError
from harness.games.random_games import Moves
from harness.loading.contestant import Contestant
from harness.measure.groups import GroupResult, TimingGroup
from harness.measure.sampling import Workload
from harness.results import Results, Row
from harness.settings import Settings
from harness.tasks.base import Comparison, TaskDefinition, by_size, parse_games
from harness.tasks.move_selection import accuracy, in_worker, plan, reach, sweeps, timing, verify
from harness.tasks.move_selection.sweeps import Sweeps
from harness.terms import Task
from strategies import Game

_OPEN_CELLS_IN_A_TWIST_GAME = 3
"""No plain search gets far from its empty board."""


class MoveSelectionTask(TaskDefinition):
    key = Task.MOVE_SELECTION
    accepts = staticmethod(in_worker.accepts)
    default_games = parse_games("3x3 3x4 4x4 5x5k4 15x15k5")
    quick_games = parse_games("3x3")
    control = "alpha-beta"

    def verify(self, contestant: Contestant, game: Game, settings: Settings, cores: int) -> Row:
        return verify.verify(contestant, game, settings, cores)

    def as_rival(self, contestant: Contestant, game: Game, users_rows: Sequence[Row]) -> Contestant:
        return plan.as_rival(contestant, game, users_rows)

    def workload_alone(self, name: str, game: Game, seed: int, open_cells: int | None) -> Workload:
        """It has no trial, so every round is from a cold start, however slow."""
        if open_cells is None:
            open_cells = game.cells if game.is_mnk else _OPEN_CELLS_IN_A_TWIST_GAME
        if open_cells == game.cells:
            positions: list[Moves] = [()]
        elif not (0 < open_cells < game.cells and (positions := timing.with_open_cells(game, seed, open_cells))):
            raise UsageError(f"found no unfinished position of {game} with {open_cells} open cells")
        return replace(timing.choices(game, seed, positions), trial=None)

    def extra_checks(self, comparison: Comparison) -> tuple[list[tuple[Contestant, Game]], Settings]:
        pairings = Sweeps.of(comparison).pairings
        return [(pairing, sweeps.SWEEP_GAME) for pairing in pairings], sweeps.for_pairings(comparison.settings)

    def timing_plan(self, comparison: Comparison) -> list[list[TimingGroup]]:
        """The sweep over open cells shares the workers of the games, which can be slow to start."""
        swept, settings = Sweeps.of(comparison), comparison.settings
        suites = [
            group for game in by_size(comparison.games) for group in timing.groups(comparison, game, self.control)
        ]
        return [
            [*suites, *swept.open_cells_groups(settings)],
            swept.matrix_groups(comparison.extra_rows, settings),
        ]

    def finish(self, comparison: Comparison, results: Results, timed: Mapping[str, GroupResult]) -> Results:
        swept, timings = Sweeps.of(comparison), {name: group.timings for name, group in timed.items()}
        rows = [reach.with_stage_times(row, timed) if row.stages else row for row in results.results]
        return replace(
            results,
            results=tuple(reach.ranked(rows, timed)),
            open_cells=tuple(swept.open_cells(timings)),
            matrix=tuple(swept.matrix(comparison.extra_rows, timings)),
        )

    def rank_verdicts(self, rows: Sequence[Row]) -> Sequence[Row]:
        return tuple(accuracy.ranked(rows))
