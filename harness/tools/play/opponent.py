"""A selector to play against, kept in a worker like any other contestant."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from harness.errors import UsageError
from harness.games.referee import Referee
from harness.run.discovery.find import find
from harness.settings import Settings
from harness.tasks.move_selection import in_worker
from harness.terms import Task
from harness.workers.worker import Worker, WorkerFailure, start
from strategies import Game


@dataclass(frozen=True)
class Opponent:
    name: str
    sides: tuple[int, ...]
    _worker: Worker
    _game: Game
    _seed: int

    def choose(self, moves: Sequence[int]) -> int:
        referee = Referee(self._game, moves)
        if referee.player not in self.sides:
            raise UsageError(f"{self.name} plays only the other side")
        query = in_worker.Query(tuple(moves), (len(moves),), self._seed + len(moves))
        with _reporting_failure(self.name):
            move = self._worker.call(in_worker.choose_all, [query])[0][0].move
        if not isinstance(move, int) or not referee.is_legal(move):
            raise UsageError(f"{self.name} chose {move}, which is not a legal move")
        return move


@contextmanager
def open_opponent(name_or_path: str, game: Game, settings: Settings) -> Iterator[Opponent]:
    contestant = find(name_or_path, Task.MOVE_SELECTION, game, settings)
    with _reporting_failure(contestant.name):
        worker = start(contestant.code, game, settings)
    with worker:
        yield Opponent(contestant.name, contestant.sides, worker, game, settings.seed)


@contextmanager
def _reporting_failure(name: str) -> Iterator[None]:
    try:
        yield
    except WorkerFailure as failure:
        raise UsageError(f"{name} could not move. {failure}") from None
