"""A game in progress, under the rules of its family."""

from collections.abc import Iterable

from harness.games.family import family_of
from strategies.game import EMPTY, Game, O, X


class Referee:
    """One game, from the empty board. It refuses an illegal move."""

    def __init__(self, game: Game, moves: Iterable[int] = ()) -> None:
        self.game = game
        self.board = [EMPTY] * game.cells
        self.history: list[int] = []
        self.outcome: int | None = None
        """The value for X once the game is over."""
        self._family = family_of(game)
        self._earlier_boards: list[list[int]] = []
        for move in moves:
            self.play(move)

    @property
    def player(self) -> int:
        """Whose turn it is."""
        return O if len(self.history) % 2 else X

    def moves(self) -> list[int]:
        """The legal moves in ascending order, each as its canonical integer."""
        return self._family.moves(self.board, self.player) if self.outcome is None else []

    def is_legal(self, move: int) -> bool:
        return self.outcome is None and self._family.is_legal(self.board, move)

    def canonical(self, move: int) -> int:
        """The least integer for the same next move."""
        return self._family.canonical(self.board, move)

    def play(self, move: int) -> int | None:
        """Make the next move, and return the outcome."""
        family, board, history = self._family, self.board, self.history
        if self.outcome is not None or not family.is_legal(board, move):
            raise ValueError(f"{move} is not a legal move after {history}")
        if family.shifts_marks:
            self._earlier_boards.append(board.copy())
        history.append(move)
        outcome = family.play(board, move, X if len(history) % 2 else O)
        self.outcome = 0 if outcome is None and len(history) == len(board) else outcome
        return self.outcome

    def undo(self) -> None:
        move = self.history.pop()
        if self._earlier_boards:
            self.board[:] = self._earlier_boards.pop()
        else:
            self.board[move // self._family.moves_per_cell] = EMPTY
        self.outcome = None

    def winning_cells(self) -> tuple[int, ...]:
        """The cells of the line or lines that ended the game."""
        return () if self.outcome is None else tuple(sorted(self._family.winning_cells(self.board, self.history[-1])))
