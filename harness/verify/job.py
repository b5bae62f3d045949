"""The job that verifies one contestant on one game."""

from dataclasses import dataclass

from harness.loading.entrant import Entrant
from harness.results import Row
from harness.settings import Settings
from harness.terms import Task
from harness.verify import codecs, selectors, win_checks
from harness.verify.rows import row_of
from harness.workers.worker import WorkerFailure
from strategies import Game

_VERIFIERS = {
    Task.WIN_CHECK: win_checks.verify,
    Task.MOVE_SELECTION: selectors.verify,
    Task.ENCODING: codecs.verify,
}


@dataclass(frozen=True)
class VerifyJob:
    entrant: Entrant
    game: Game
    settings: Settings

    def run(self) -> Row:
        assert self.entrant.task is not None
        try:
            return _VERIFIERS[self.entrant.task](self.entrant, self.game, self.settings)
        except WorkerFailure as failure:  # it could not even get ready
            return row_of(self.entrant, self.game, failure.verdict, message=str(failure))
