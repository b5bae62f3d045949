"""The move-selection task. It asks what a solved game costs a selector, and what skills it has on a larger one."""

from collections.abc import Iterable, Mapping

from harness.measure.groups import GroupResult, TimingGroup
from harness.measure.sampling import Workload
from harness.results import Results
from harness.tasks.base import Comparison, Competition, TaskDefinition, parse_games
from harness.tasks.move_selection import accuracy, in_worker, solving, verify
from harness.terms import Task
from strategies import Game


class MoveSelectionTask(TaskDefinition):
    key = Task.MOVE_SELECTION
    accepts = staticmethod(in_worker.accepts)
    verify = staticmethod(verify.verify)
    rank_verdicts = staticmethod(accuracy.ranked)
    default_games = parse_games("2x2 2x3k3 2x4k3 3x3 15x15k5")
    """The solved ones have ever larger trees, so that each search is measured on several before any passes the cap."""
    quick_games = parse_games("3x3")
    users_games = parse_games("2x5k3 3x4 4x4")
    """They find faults that the smaller boards hide, but take longer to time than all of those together."""

    def workload_alone(self, name: str, game: Game, seed: int, open_cells: int | None) -> Workload:
        return solving.one_choice(game, seed, open_cells)

    def timing_plan(self, comparison: Comparison) -> list[list[TimingGroup]]:
        return [list(solving.groups(comparison))]

    def contests(self, comparison: Comparison) -> Iterable[Competition]:
        from harness.tasks.move_selection.playing import ladder  # it needs numpy, which most runs do not

        return ladder.ladders(comparison)

    def finish(self, comparison: Comparison, results: Results, timed: Mapping[str, GroupResult]) -> Results:
        return solving.with_costs(comparison, results)
