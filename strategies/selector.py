"""`Selector`, and the rules as a search sees them."""

from typing import ClassVar, Protocol

from strategies.base import Strategy
from strategies.game import EMPTY, Game, Rules
from strategies.support.twist import CheckedTwistPosition, TwistPosition
from strategies.win_checks.window_counters import WindowCounters


class Position(Protocol):
    board: list[int]
    """Changed in place, never rebound."""

    def play(self, move: int, player: int) -> int | None:
        """Make the move; return the value for X if it ends the game."""

    def undo(self, move: int, player: int) -> None: ...

    def moves(self) -> list[int]: ...


class MnkPosition:
    """An m,n,k board that leaves the finding of wins to a win check."""

    def __init__(self, game: Game, win_check: type[Strategy]) -> None:
        self.board = [EMPTY] * game.cells
        self._open = game.cells
        self._check = win_check(game)

    def play(self, move: int, player: int) -> int | None:
        if move < 0 or self.board[move]:
            raise ValueError(f"cell {move} is not open")
        self.board[move] = player
        self._open -= 1
        if self._check.play(move, player):
            return player
        return None if self._open else 0

    def undo(self, move: int, player: int) -> None:
        self._check.undo(move, player)
        self.board[move] = EMPTY
        self._open += 1

    def moves(self) -> list[int]:
        return [cell for cell, mark in enumerate(self.board) if not mark]


def start(game: Game, win_check: type[Strategy] | None = None) -> Position:
    """The empty board of a game."""
    if game.rules is Rules.TWIST:
        return CheckedTwistPosition(game, win_check) if win_check and win_check.supports(game) else TwistPosition(game)
    return MnkPosition(game, win_check or WindowCounters)


class _MovesPlayed:
    """Unlike a property, it gives way to an attribute that a subclass keeps under the same name."""

    def __get__(self, selector: "Selector | None", owner: type) -> list[int]:
        return [] if selector is None else list(selector._moves_so_far)


class Selector(Strategy):
    """A base that knows the rules, so that a selector is only a `choose`.

    `board` holds X, O or 0 for each cell. `nodes` counts the calls of `play`; a search that runs outside
    Python adds its own count to it.
    """

    win_check: ClassVar[type[Strategy] | None] = None
    """What finds the wins of an m,n,k game; None means `window-counters`."""
    searches_to_the_end: ClassVar[bool] = False
    """It always plays its lines out, which takes too long on a large board."""
    moves_played = _MovesPlayed()
    """The moves that led to the position, in order, as a new list."""

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self._position = start(game, self.win_check)
        self._outcome: int | None = None
        self._moves_so_far: list[int] = []
        self.board = self._position.board
        self.nodes = 0

    def play(self, cell: int, player: int) -> bool:
        try:  # noqa: SIM105  # unlike `suppress`, this costs nothing
            self.nodes += 1
        except TypeError:  # the subclass keeps something else under that name, such as its tree
            pass
        self._outcome = outcome = self._position.play(cell, player)
        self._moves_so_far.append(cell)
        return outcome == player

    def undo(self, cell: int, player: int) -> None:
        self._position.undo(cell, player)
        self._moves_so_far.pop()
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
