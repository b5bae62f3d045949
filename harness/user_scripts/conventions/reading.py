"""What discovery has worked out: all that is needed to build an adapter again, in any process."""

from dataclasses import dataclass

from harness.user_scripts.conventions.calls import Call
from harness.user_scripts.conventions.move_answers import Decoder
from harness.user_scripts.conventions.win_answers import AnswerMeanings
from strategies import Game


@dataclass(frozen=True)
class WinQuery:
    """One function to ask about a position."""

    call: Call
    answers: AnswerMeanings
    about_both: bool = False
    """It takes a mark, and must also deny that the other player has won."""
    at_end_only: bool = False
    """It may assume that the game is over."""
    draw_line: int | None = None
    """Where it means to announce a draw, though it was never seen to."""


@dataclass(frozen=True)
class BoardCheck:
    queries: tuple[WinQuery, ...]
    """More than one where a program checks rows, columns or players in separate functions."""
    games: tuple[Game, ...]
    any_square: bool = False
    """It plays n in a row on any n by n board."""


@dataclass(frozen=True)
class Assumption:
    """Why a bad move may be our fault."""

    reason: str
    until: int
    """It holds for positions of up to this many moves."""


@dataclass(frozen=True)
class MoveQuery:
    """How to ask for the move of one side."""

    call: Call
    decoder: Decoder
    assumptions: tuple[Assumption, ...] = ()


@dataclass(frozen=True)
class Chooser:
    queries: tuple[tuple[int, MoveQuery], ...]
    """Each side that it plays, with its query."""
    game: Game


@dataclass(frozen=True)
class MoveByMove:
    """LeetCode 348: `TicTacToe(n).move(row, col, player)` returns the winner, 1 or 2, or else 0."""

    function: str


@dataclass(frozen=True)
class MoveList:
    """LeetCode 1275: `tictactoe(moves)` returns "A", "B", "Draw" or "Pending"."""

    function: str
    is_method: bool
