"""The move-selection task."""

from collections.abc import Mapping
from dataclasses import replace

from harness.errors import UsageError
from harness.loading.contestant import Contestant
from harness.measure.groups import GroupResult, TimingGroup
from harness.measure.sampling import Workload
from harness.results import Results, Row
from harness.settings import Settings
from harness.tasks.base import Comparison, TaskDefinition, by_size, parse_games
from harness.tasks.move_selection import in_worker, sweeps, timing, verify
from harness.tasks.move_selection.sweeps import Sweeps
from harness.terms import Task
from strategies import Game


class MoveSelectionTask(TaskDefinition):
    key = Task.MOVE_SELECTION
    accepts = staticmethod(in_worker.accepts)
    default_games = parse_games("3x3 3x4 4x4 5x5k4")
    quick_games = parse_games("3x3")
    control = "alpha-beta"

    def verify(self, contestant: Contestant, game: Game, settings: Settings, cores: int) -> Row:
        return verify.verify(contestant, game, settings)

    def workload(self, game: Game, seed: int) -> Workload:
        return timing.for_selectors(game, seed)

    def workload_alone(self, name: str, game: Game, seed: int, open_cells: int | None) -> Workload:
        if open_cells is None and game.is_mnk:
            return self.workload(game, seed)
        open_cells = timing.LATE_OPEN_CELLS if open_cells is None else open_cells
        if 0 < open_cells <= game.cells and (choices := timing.from_open_cells(game, seed, open_cells, 1)).units:
            return choices
        raise UsageError(f"found no unfinished position of {game} with {open_cells} open cells")

    def extra_checks(self, comparison: Comparison) -> tuple[list[tuple[Contestant, Game]], Settings]:
        pairings = Sweeps.of(comparison).pairings
        return [(pairing, sweeps.SWEEP_GAME) for pairing in pairings], sweeps.for_pairings(comparison.settings)

    def timing_plan(self, comparison: Comparison) -> list[list[TimingGroup]]:
        """The sweep over open cells shares the workers of the games, which can be slow to start."""
        swept, settings = Sweeps.of(comparison), comparison.settings
        return [
            [*self.groups(comparison, by_size(comparison.games), "empty board"), *swept.open_cells_groups(settings)],
            swept.matrix_groups(comparison.extra_rows, settings),
        ]

    def finish(self, comparison: Comparison, results: Results, timed: Mapping[str, GroupResult]) -> Results:
        swept, timings = Sweeps.of(comparison), {name: group.timings for name, group in timed.items()}
        return replace(
            results,
            results=tuple(map(self._with_work_named, results.results)),
            open_cells=tuple(swept.open_cells(timings)),
            matrix=tuple(swept.matrix(comparison.extra_rows, timings)),
        )

    def _with_work_named(self, row: Row) -> Row:
        if row.task is self.key and row.machine and not Game.parse(row.game or "").is_mnk:
            return replace(row, timed=f"a choice with {timing.LATE_OPEN_CELLS} open cells, not from the empty board")
        return row
