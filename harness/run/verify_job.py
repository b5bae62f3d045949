"""The job that verifies one contestant on one game."""

from dataclasses import dataclass

from harness.loading.contestant import Contestant
from harness.results import Row
from harness.settings import Settings
from harness.system.cpu import usable_cores
from harness.tasks.encoding import verify as codecs
from harness.tasks.move_selection import verify as selectors
from harness.tasks.rows import row_of
from harness.tasks.win_check import verify as win_checks
from harness.terms import Task
from harness.workers.worker import WorkerFailure
from strategies import Game


@dataclass(frozen=True)
class VerifyJob:
    contestant: Contestant
    game: Game
    settings: Settings
    cores: int = 1
    """More than one where the run has fewer jobs than cores."""

    def run(self) -> Row:
        try:
            if self.contestant.task is Task.WIN_CHECK:
                return win_checks.verify(self.contestant, self.game, self.settings, min(self.cores, usable_cores()))
            verify = codecs.verify if self.contestant.task is Task.ENCODING else selectors.verify
            return verify(self.contestant, self.game, self.settings)
        except WorkerFailure as failure:  # it could not even get ready
            return row_of(self.contestant, self.game, failure.verdict, message=str(failure))
