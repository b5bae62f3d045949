"""The judge's handle on a selector that plays whole games in a worker."""

import zlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from operator import add

from harness.games.referee import Referee
from harness.loading.contestant import Contestant
from harness.settings import OVERRUN, Settings
from harness.tasks.move_selection.playing import in_worker
from harness.terms import Verdict
from harness.workers import pool
from harness.workers.worker import Worker, WorkerFailure
from strategies import Game

_GRACE_SECONDS = 0.25
"""The worker's own clock decides whether a move was late. The judge's is coarse, and only ends one that goes on."""
_SECONDS_TO_ASK = 0.0002
"""Roughly what asking for a move costs, on top of the player's own time."""
_STALL_SECONDS = 0.1
"""A garbage collection or a virtual machine can stall a player for this long, just after it saw that it had time."""
_UNLIMITED_SECONDS = 600.0


@dataclass(frozen=True)
class Conditions:
    game: Game
    settings: Settings
    limit: float
    """A move that takes more seconds than this forfeits the game."""
    late: str
    """The time that such a move has missed, with the option that sets it."""
    exempt: tuple[str, ...] = ()
    """Those that the limit does not hold for, as they must play the same moves whatever it is."""


class Forfeit(Exception):
    """The player cannot go on with this game. The message is a sentence about "It"."""

    def __init__(self, verdict: Verdict, message: str) -> None:
        super().__init__(message)
        self.verdict = verdict


@dataclass(frozen=True)
class TimeSpent:
    """By one player, over some games."""

    seconds: float = 0.0
    """On its moves."""
    moves: int = 0
    overruns: int = 0
    """How many of the moves took clearly longer than it was told."""
    besides: float = 0.0
    """The seconds that went on setting it up, and on moves that came too late."""

    def __add__(self, other: "TimeSpent") -> "TimeSpent":
        return TimeSpent(*map(add, vars(self).values(), vars(other).values()))

    @property
    def per_move(self) -> float:
        return self.seconds / max(1, self.moves)

    @property
    def cost(self) -> float:
        """Roughly the seconds that it added to the games."""
        return self.besides + self.seconds + (1 + self.moves) * _SECONDS_TO_ASK


class Player(ExitStack):
    """Use it in a `with`. A worker that has been lost is replaced for the next game."""

    def __init__(self, contestant: Contestant, conditions: Conditions) -> None:
        super().__init__()
        self.contestant = contestant
        self.spent = TimeSpent()
        self._game, self._settings, self._late = conditions.game, conditions.settings, conditions.late
        self._limit = _UNLIMITED_SECONDS if contestant.name in conditions.exempt else conditions.limit
        self._worker: Worker | None = None
        self._shown = 0

    def start(self) -> Worker:
        if self._worker is None or not self._worker.is_alive:
            self.close()
            with _forfeiting():
                self._worker = self.enter_context(pool.borrowed(self.contestant.code, self._game, self._settings))
        return self._worker

    def begin(self, moves: Sequence[int], *occasion: object) -> float:
        """Start a game from these moves. Returns the seconds that took.

        The seed depends on the `occasion` alone, and so not on how the games were shared out among jobs.
        """
        seed = zlib.crc32(ascii((self._settings.seed, self.contestant.name, *occasion)).encode())
        worker, self._shown = self.start(), len(moves)
        worker.timeout = self._settings.timeout
        with _forfeiting():
            seconds = worker.call_patiently(in_worker.begin, tuple(moves), seed)
        self.spent += TimeSpent(besides=seconds)
        return seconds

    def choose(self, referee: Referee) -> int:
        """A legal move in the game that it has begun."""
        assert self._worker is not None
        self._worker.timeout = self._limit + _GRACE_SECONDS
        shown, self._shown = self._shown, len(referee.history)
        try:
            move, seconds, read_its_clock = self._worker.call(in_worker.choose, shown, referee.history[shown:])
        except WorkerFailure as failure:
            if failure.verdict is Verdict.TIMEOUT:
                raise self._too_late(f", at {failure.place}" if failure.place else "") from None
            raise Forfeit(failure.verdict, str(failure)) from None
        if seconds > self._limit + (_STALL_SECONDS if read_its_clock else 0):
            raise self._too_late()
        if not isinstance(move, int) or not referee.is_legal(move):
            raise Forfeit(Verdict.WRONG, f"It chose {move}, which is an illegal move.")
        self.spent += TimeSpent(seconds, moves=1, overruns=int(seconds > OVERRUN * self._settings.time_told))
        return move

    def _too_late(self, where: str = "") -> Forfeit:
        self.spent += TimeSpent(besides=self._limit)
        return Forfeit(Verdict.TIMEOUT, f"It gave no move within {self._late}{where}.")


@contextmanager
def _forfeiting() -> Iterator[None]:
    try:
        yield
    except WorkerFailure as failure:
        raise Forfeit(failure.verdict, str(failure)) from None
