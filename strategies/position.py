"""The rules as a search sees them."""

from typing import Protocol

from strategies.base import Strategy
from strategies.game import EMPTY, Game, Rules
from strategies.twist import CheckedTwistPosition, TwistPosition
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
