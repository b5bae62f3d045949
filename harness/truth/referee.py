"""The rules, written plainly and apart from any contestant."""

from collections.abc import Iterable
from functools import cache

from strategies.game import EMPTY, Game, O, X

_STEPS = ((0, 1), (1, 0), (1, 1), (1, -1))


@cache
def winning_lines(game: Game) -> tuple[tuple[int, ...], ...]:
    """Every run of k cells, worked out from the dimensions alone."""
    lines = set()
    for row in range(game.rows):
        for col in range(game.cols):
            for down, across in _STEPS:
                if row + (game.k - 1) * down < game.rows and 0 <= col + (game.k - 1) * across < game.cols:
                    lines.add(tuple((row + i * down) * game.cols + col + i * across for i in range(game.k)))
    return tuple(sorted(lines))


class Referee:
    """One game, from the empty board. It refuses an illegal move."""

    def __init__(self, game: Game, moves: Iterable[int] = ()) -> None:
        self.game = game
        self.board = [EMPTY] * game.cells
        self.history: list[int] = []
        self.outcome: int | None = None
        """The value for X once the game is over."""
        for move in moves:
            self.play(move)

    @property
    def player(self) -> int:
        """Whose turn it is."""
        return O if len(self.history) % 2 else X

    def moves(self) -> list[int]:
        return [] if self.outcome is not None else [cell for cell, mark in enumerate(self.board) if mark == EMPTY]

    def is_legal(self, move: int) -> bool:
        return self.outcome is None and 0 <= move < self.game.cells and self.board[move] == EMPTY

    def play(self, move: int) -> int | None:
        """Make the next move, and return the outcome."""
        if not self.is_legal(move):
            raise ValueError(f"{move} is not a legal move after {self.history}")
        player = self.board[move] = self.player
        self.history.append(move)
        if len(self.longest_run(move)) >= self.game.k:
            self.outcome = player
        elif len(self.history) == self.game.cells:
            self.outcome = 0
        return self.outcome

    def undo(self) -> None:
        self.board[self.history.pop()] = EMPTY
        self.outcome = None

    def winning_cells(self) -> tuple[int, ...]:
        """The cells of the line that ended the game, if one did."""
        return tuple(sorted(self.longest_run(self.history[-1]))) if self.outcome else ()

    def longest_run(self, cell: int) -> list[int]:
        """The longest straight run of like marks through a cell."""
        rows, cols, board = self.game.rows, self.game.cols, self.board
        longest = [cell]
        for down, across in _STEPS:
            run = [cell]
            for sign in 1, -1:
                row, col = cell // cols + sign * down, cell % cols + sign * across
                while 0 <= row < rows and 0 <= col < cols and board[row * cols + col] == board[cell]:
                    run.append(row * cols + col)
                    row, col = row + sign * down, col + sign * across
            if len(run) > len(longest):
                longest = run
        return longest
