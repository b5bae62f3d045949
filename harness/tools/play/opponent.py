"""A selector to play against, kept in a worker like any other contestant."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from harness.errors import UsageError
from harness.games.referee import Referee
from harness.loading.contestant import Code
from harness.run.discovery.find import find, find_requested
from harness.run.request import Request
from harness.settings import Settings
from harness.tasks.move_selection.playing.player import Conditions, Forfeit, Player
from harness.terms import Task
from strategies import Game


class Opponent:
    def __init__(self, player: Player, game: Game) -> None:
        self.name, self.sides = player.contestant.name, player.contestant.sides
        self._player, self._game = player, game
        self._shown: list[int] | None = None

    def choose(self, moves: Sequence[int]) -> int:
        """It begins again wherever the moves do not follow on from its last choice, as after an undo."""
        referee = Referee(self._game, moves)
        if referee.player not in self.sides:
            raise UsageError(f"{self.name} plays only the other side")
        if self._shown != referee.history[:-1]:
            self._player.begin(moves, len(moves))
        self._shown = [*moves, self._player.choose(referee)]
        return self._shown[-1]


@contextmanager
def open_opponent(
    name_or_path: str | None, engines: Sequence[Code], game: Game, settings: Settings
) -> Iterator[Opponent]:
    """With no name, the one engine."""
    if engines:
        only = (name_or_path,) if name_or_path else ()
        request = Request(command="check", given=tuple(engines), only=only, games=(game,), settings=settings)
        contestant = find_requested(request, name_or_path, Task.MOVE_SELECTION)
    else:
        contestant = find(name_or_path or "", Task.MOVE_SELECTION, game, settings)
    conditions = Conditions(game, settings, settings.timeout, f"{settings.timeout:g} s (--timeout)")
    try:
        with Player(contestant, conditions) as player:
            player.start()
            yield Opponent(player, game)
    except Forfeit as forfeit:
        raise UsageError(f"{contestant.name} could not move. {forfeit}") from None
