"""A selector to play against, kept in a worker like any other contestant."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass

from harness.errors import UsageError
from harness.loading import sources
from harness.loading.entrant import Entrant
from harness.run import entries
from harness.run.request import Request
from harness.settings import Settings
from harness.terms import Task
from harness.truth.referee import Referee
from harness.workers import playing
from harness.workers.runner import ThisMachine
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
        trial = playing.Trial(tuple(moves), (len(moves),), self._seed + len(moves))
        with _blaming(self.name):
            move = self._worker.call(playing.choose_all, [trial])[0][0].move
        if not isinstance(move, int) or not referee.is_legal(move):
            raise UsageError(f"{self.name} chose {move}, which is not a legal move")
        return move


@contextmanager
def open_opponent(name_or_path: str, game: Game, settings: Settings) -> Iterator[Opponent]:
    entrant = find(name_or_path, Task.MOVE_SELECTION, game, settings)
    with _blaming(entrant.name):
        worker = start(entrant.code, game, settings)
    with worker:
        yield Opponent(entrant.name, entrant.sides, worker, game, settings.seed)


def find(name_or_path: str, task: Task, game: Game, settings: Settings) -> Entrant:
    """The one contestant at this task that a name or a path stands for."""
    is_path = sources.is_path(name_or_path)
    request = Request(
        command="check",
        given=tuple(sources.named([name_or_path])) if is_path else (),
        only=() if is_path else (name_or_path,),
        games=(game,),
        settings=settings,
    )
    with closing(ThisMachine()) as place:
        entrants = entries.gather(request, place)
    fitting = [entrant for entrant in entrants if entrant.task is task and not entrant.refusal]
    if not fitting:
        reason = next((entrant.message for entrant in entrants if entrant.refusal), "See mnk-harness list.")
        raise UsageError(f"{name_or_path} does not compete at {task}. {reason}")
    if len(fitting) > 1:
        choices = ", ".join(f"{entrant.source}:{entrant.code.attribute}" for entrant in fitting)
        raise UsageError(f"{name_or_path} could mean any of {choices}")
    if game not in fitting[0].games:
        raise UsageError(f"{fitting[0].name} does not play {game}")
    return fitting[0]


@contextmanager
def _blaming(name: str) -> Iterator[None]:
    try:
        yield
    except WorkerFailure as failure:
        raise UsageError(f"{name} could not move. {failure}") from None
