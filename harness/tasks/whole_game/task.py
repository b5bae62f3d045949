"""The whole-game task. A program is verified, and never timed."""

from harness.loading.contestant import Contestant
from harness.measure.groups import TimingGroup
from harness.results import Row
from harness.settings import Settings
from harness.tasks.base import Comparison, TaskDefinition
from harness.tasks.whole_game import in_worker
from harness.terms import Task
from strategies import Game


class WholeGameTask(TaskDefinition):
    key = Task.WHOLE_GAME
    default_games = quick_games = (in_worker.GAME,)
    refusal_is_notice = True
    accepts = staticmethod(in_worker.accepts)

    def verify(self, contestant: Contestant, game: Game, settings: Settings, cores: int) -> Row:
        from harness.tasks.whole_game.verify import verify

        return verify(contestant, settings)

    def timing_plan(self, comparison: Comparison) -> list[list[TimingGroup]]:
        return []
