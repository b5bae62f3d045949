"""The interface of every win check and move selector."""

import re
from typing import Any, ClassVar

from strategies.game import Game


class Contestant:
    """What the harness needs of anything it ranks: a name, and the games it plays."""

    name: ClassVar[str]

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        if "name" not in vars(cls):
            words = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "-", cls.__name__)
            cls.name = words.replace("_", "-").strip("-").lower()

    def __init__(self, game: Game) -> None:
        self.game = game

    @classmethod
    def supports(cls, game: Game) -> bool:
        """Can it play this game? By default: every m,n,k game."""
        return game.is_mnk

    @classmethod
    def prepare(cls, game: Game) -> None:
        """Import or compile whatever is slow to get ready. This is timed apart from the strategy's work."""


class Strategy(Contestant):
    """One game in progress. Define `play`; add `choose(player) -> cell` to compete at move selection."""

    def play(self, cell: int, player: int) -> bool:
        """Make the move. Has `player` now won?"""
        raise NotImplementedError(f"{type(self).__name__} must define play(cell, player)")

    def undo(self, cell: int, player: int) -> None:
        """Take the last move back. Optional: a strategy without it is checked by replay."""
        raise NotImplementedError(f"{type(self).__name__} does not define undo(cell, player)")


class Selector(Strategy):
    """A base that knows the rules, so that a selector is only a `choose`.

    `board` holds X, O or 0 for each cell. `nodes` counts the calls of `play`; a search that runs outside
    Python adds its own count to it.
    """

    win_check: ClassVar[type[Strategy] | None] = None
    """What finds the wins of an m,n,k game; None means `window-counters`."""

    def __init__(self, game: Game) -> None:
        from strategies.position import start  # positions are built on win checks, which import this module

        super().__init__(game)
        self._position = start(game, self.win_check)
        self._outcome: int | None = None
        self.board = self._position.board
        self.nodes = 0

    def play(self, cell: int, player: int) -> bool:
        try:  # noqa: SIM105  # unlike `suppress`, this costs nothing
            self.nodes += 1
        except TypeError:  # the subclass keeps something else under that name, such as its tree
            pass
        self._outcome = outcome = self._position.play(cell, player)
        return outcome == player

    def undo(self, cell: int, player: int) -> None:
        self._position.undo(cell, player)
        self._outcome = None

    def moves(self) -> list[int]:
        """The legal moves in ascending order; none once the game is over."""
        return self._position.moves() if self._outcome is None else []

    def outcome(self) -> int | None:
        """The value for X once the game is over, else None."""
        return self._outcome

    def choose(self, player: int) -> int:
        """The move to play next. The position must be left as it was."""
        raise NotImplementedError(f"{type(self).__name__} must define choose(player)")
