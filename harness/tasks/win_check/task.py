"""The win-check task."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain

from harness.errors import UsageError
from harness.measure.groups import GroupResult, TimingGroup
from harness.measure.sampling import Workload
from harness.results import Results
from harness.settings import Settings
from harness.tasks.base import Comparison, TaskDefinition, parse_games
from harness.tasks.win_check import costs, growth, in_worker, timing, verify
from harness.terms import Task
from strategies import Game

MOST_LINE_CELLS = 400_000
"""Lines times k. Every line is played, so this bounds the work of verifying."""
_MAIN_GAMES = parse_games("3x3 15x15k5 64x64")
"""The other default games only find faults and show growth. Steps show most of that, so they are timed briefly."""


class WinCheckTask(TaskDefinition):
    key = Task.WIN_CHECK
    accepts = staticmethod(in_worker.accepts)
    verify = staticmethod(verify.verify)
    users_games = parse_games("6x7k4 7x6k4")  # a wide board and a tall one find rows and columns that are mixed up
    default_games = (
        *parse_games("3x3 8x8 24x24 64x64 4x4k3 6x6k3 9x9k3 16x16k3 9x9k5 15x15k5 22x22k5 32x32k5"),
        *users_games,
    )
    quick_games = parse_games("3x3 15x15k5")
    control = "window-counters"

    def validate(self, games: Sequence[Game], settings: Settings) -> None:
        for game in games:
            across, down = max(0, game.cols - game.k + 1), max(0, game.rows - game.k + 1)
            lines = game.rows * across + game.cols * down + 2 * across * down
            if lines * game.k > MOST_LINE_CELLS:
                raise UsageError(
                    f"{game} is too large to verify: its {lines:,} lines of {game.k} hold {lines * game.k:,} cells, "
                    f"and the limit is {MOST_LINE_CELLS:,}"
                )

    def workload(self, game: Game, seed: int) -> Workload:
        return timing.for_win_checks(game, seed)

    def memory_workload(self, game: Game, seed: int) -> Workload:
        return timing.one_game(game, seed)

    def timing_plan(self, comparison: Comparison) -> list[list[TimingGroup]]:
        """Workers for each series. The default ones are short and share theirs, as starting them takes the time."""
        minor, series = _minor_games(comparison), dict[str, list[TimingGroup]]()
        for name, games in timing.series_of(comparison.games).items():
            series[name] = []
            for group in self.groups(comparison, games, name):
                series[name].append(replace(group, brief=True, control=None) if group.game in minor else group)
                if group.game not in _only_typical(comparison):
                    series[name] += costs.other_workloads(group, comparison)
        in_no_series = series.pop("", [])
        *others, last = [[*chain(*series.values())]] if comparison.uses_default_games or not series else series.values()
        return [*others, last + in_no_series]

    def finish(self, comparison: Comparison, results: Results, timed: Mapping[str, GroupResult]) -> Results:
        series = {name: games for name, games in timing.series_of(comparison.games).items() if name}
        rows = costs.with_times(results, timed, {game.name for game in _only_typical(comparison)})
        return replace(
            results,
            results=tuple(map(costs.without_untimed, rows)),
            series={name: tuple(game.name for game in games) for name, games in series.items()},
            growth=tuple(growth.fits(rows, series)),
            empty_play_seconds=costs.empty_play_seconds(results),
        )


def _minor_games(comparison: Comparison) -> Sequence[Game]:
    """None, if the user named the games, or asked about a check that the boards with k = n cannot explain."""
    asked = (each for each in comparison.contestants if each.task is Task.WIN_CHECK and each.effort.is_asked_about)
    if comparison.uses_default_games and all(Game(8, 8, 8) in each.games for each in asked):
        return [game for game in WinCheckTask.default_games if game not in _MAIN_GAMES]
    return ()


def _only_typical(comparison: Comparison) -> Sequence[Game]:
    """The boards with k = n give the order at worst, so they get every workload."""
    return [game for game in _minor_games(comparison) if not game.rows == game.cols == game.k]
