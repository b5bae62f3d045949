"""The job that verifies one contestant on one game."""

from dataclasses import dataclass

from harness.loading.entrant import Entrant
from harness.results import Row
from harness.settings import Settings
from harness.terms import Task
from harness.verify import codecs, selectors, win_checks
from harness.verify.rows import row_of
from harness.workers.runner import usable_cores
from harness.workers.worker import WorkerFailure
from strategies import Game


@dataclass(frozen=True)
class VerifyJob:
    entrant: Entrant
    game: Game
    settings: Settings
    cores: int = 1
    """More than one where the run has fewer jobs than cores."""

    def run(self) -> Row:
        try:
            if self.entrant.task is Task.WIN_CHECK:
                return win_checks.verify(self.entrant, self.game, self.settings, min(self.cores, usable_cores()))
            verify = codecs.verify if self.entrant.task is Task.ENCODING else selectors.verify
            return verify(self.entrant, self.game, self.settings)
        except WorkerFailure as failure:  # it could not even get ready
            return row_of(self.entrant, self.game, failure.verdict, message=str(failure))
