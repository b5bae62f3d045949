"""The job that verifies one contestant on one game."""

from dataclasses import dataclass

from harness.loading.contestant import Contestant
from harness.results import Row
from harness.settings import Settings
from harness.system.cpu import usable_cores
from harness.tasks.registry import TASKS
from harness.tasks.rows import row_of
from harness.workers.worker import WorkerFailure
from strategies import Game


@dataclass(frozen=True)
class VerifyJob:
    contestant: Contestant
    game: Game
    settings: Settings
    cores: int = 1
    """More than one where its task has fewer jobs than there are cores."""

    def run(self) -> Row:
        assert self.contestant.task is not None
        try:
            task, cores = TASKS[self.contestant.task], min(self.cores, usable_cores())
            return task.verify(self.contestant, self.game, self.settings, cores)
        except WorkerFailure as failure:  # it could not even get ready
            return row_of(self.contestant, self.game, failure.verdict, message=str(failure))
