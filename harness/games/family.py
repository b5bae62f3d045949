"""The interface of a game family: its rules and the notation of its moves."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from functools import cache
from pkgutil import resolve_name

from harness.errors import UsageError
from harness.games.coordinates import coordinates, has_coordinates
from harness.games.lines import longest_run, player_to_move
from strategies.game import EMPTY, Game, Rules

FAMILIES = {Rules.MNK: "harness.games.mnk:Mnk", Rules.TWIST: "harness.games.twist:Twist"}
"""Each family's class, imported on first use. Chess has none: its positions are encoded, and never played."""


class Family(ABC):
    """X and O take turns to add a mark, and a full board ends the game. By default a move is any open cell."""

    moves_per_cell = 1
    """A move is `cell * moves_per_cell + variant`."""
    shifts_marks = False
    """Can a move shift marks that are already on the board?"""
    move_separator = " "
    """Stands between the moves of a game."""
    choice_separator = " "
    """Stands between alternative moves."""
    block_size: int | None = None
    """The side of the square blocks that a drawing of the board sets apart."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.move_count = game.cells * self.moves_per_cell

    @abstractmethod
    def play(self, board: list[int], move: int, player: int) -> int | None:
        """Make a legal move in place. Return the value for X if it ends the game; None will do for a full board."""

    @abstractmethod
    def outcome(self, board: Sequence[int]) -> int | None:
        """The value for X if the game is over, else None."""

    @abstractmethod
    def check_reachable(self, board: Sequence[int]) -> None:
        """Raise ValueError, with the cause, unless some legal game passes through this board."""

    def moves(self, board: Sequence[int], player: int) -> list[int]:
        """The legal moves on an unfinished board in ascending order, each as its canonical integer."""
        return [move for move in range(self.move_count) if self.is_legal(board, move)]

    def is_legal(self, board: Sequence[int], move: int) -> bool:
        return 0 <= move < self.move_count and board[move // self.moves_per_cell] == EMPTY

    def canonical(self, board: Sequence[int], move: int) -> int:
        """The least integer for the same move."""
        return move

    def aliases(self, board: Sequence[int]) -> list[int]:
        """The legal moves that are not canonical."""
        return []

    def cell_of(self, move: int) -> int:
        return move // self.moves_per_cell

    def winning_cells(self, board: Sequence[int], last_move: int) -> list[int]:
        """The cells of the line that ended the game, if one did."""
        run = longest_run(self.game, board, self.cell_of(last_move))
        return run if len(run) >= self.game.k else []

    def format_move(self, move: int, board: Sequence[int] | None = None) -> str:
        """A move as people say it. `board` is the one it is played on."""
        return str(move)

    def format_choices(self, moves: Iterable[int], board: Sequence[int] | None = None) -> list[str]:
        """Alternative moves on one board."""
        return [self.format_move(move, board) for move in moves]

    def format_history(self, moves: Iterable[int], start: Sequence[int] | None = None) -> list[str]:
        """Each of some legal moves, played in turn from a board, by default the empty one."""
        board, said = list(start or [EMPTY] * self.game.cells), list[str]()
        for move in moves:
            if not self.is_legal(board, move):
                raise ValueError(f"{move} is not a legal move after {' '.join(said)}")
            said.append(self.format_move(move, board))
            self.play(board, move, player_to_move(board))
        return said

    def format_illegal(self, move: int) -> str:
        return f"{move} (not a legal move)"

    def move_help(self) -> str:
        """How to write a move, as a clause."""
        game = self.game
        if not has_coordinates(game):
            return f"write a cell from 0 to {game.cells - 1}"
        return f"write a cell from a1 to {coordinates(game, game.cols - 1)}, or its number from 0 to {game.cells - 1}"

    def parse_move(self, cell: int, words: list[str], board: Sequence[int] | None) -> int:
        """The move on a cell, from the words typed after it. There are none if a cell has only one move."""
        return cell


@cache
def family_of(game: Game) -> Family:
    if game.rules not in FAMILIES:
        raise UsageError(f"{game} positions can only be encoded. Give an m,n,k game such as 3x3, tritego or pentago.")
    family: type[Family] = resolve_name(FAMILIES[game.rules])
    return family(game)
