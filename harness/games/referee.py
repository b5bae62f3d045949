"""The rules, written plainly and apart from any contestant."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from operator import itemgetter

from strategies.game import EMPTY, Game, O, Rules, X

_STEPS = ((0, 1), (1, 0), (1, 1), (1, -1))
TURNS = 8
"""The ways to end a move in a twist game: `quadrant * 2`, plus 1 for anticlockwise."""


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


@cache
def turn_sources(game: Game) -> tuple[tuple[int, ...], ...]:
    """For each of the eight turns, where every cell's mark comes from: after[cell] = before[sources[cell]]."""
    side = game.rows // 2
    turns: list[tuple[int, ...]] = []
    for top, left in (0, 0), (0, side), (side, 0), (side, side):
        clockwise, anticlockwise = list(range(game.cells)), list(range(game.cells))
        for row in range(side):
            for col in range(side):
                here = (top + row) * game.cols + left + col
                there = (top + col) * game.cols + left + side - 1 - row
                clockwise[there], anticlockwise[here] = here, there
        turns += tuple(clockwise), tuple(anticlockwise)
    return tuple(turns)


def turned(game: Game, board: Sequence[int], turn: int) -> list[int]:
    """The board after one of the eight turns. `turn ^ 1` takes it back."""
    return [board[source] for source in turn_sources(game)[turn]]


@cache
def _line_readers(game: Game) -> tuple[Callable[[Sequence[int]], tuple[int, ...]], ...]:
    return tuple(itemgetter(*line) for line in winning_lines(game))


def line_owners(game: Game, board: Sequence[int]) -> list[int]:
    """The players who have a line on the board of a twist game."""
    sums = {sum(read(board)) for read in _line_readers(game)}
    return [player for player in (X, O) if player * game.k in sums]


def winning_placements(game: Game, board: Sequence[int], player: int) -> set[int]:
    """The open cells where a mark makes a line in a twist game, before any turn."""
    one_short = player * (game.k - 1)
    return {
        line[marks.index(EMPTY)]
        for line, read in zip(winning_lines(game), _line_readers(game), strict=True)
        if sum(marks := read(board)) == one_short
    }


def twist_moves(game: Game, board: Sequence[int], player: int) -> list[int]:
    """The moves on an unfinished board. A placement that wins at once is listed once, as its least integer."""
    winning = winning_placements(game, board, player)
    return [
        cell * TURNS + turn
        for cell, mark in enumerate(board)
        if mark == EMPTY
        for turn in range(1 if cell in winning else TURNS)
    ]


class Referee:
    """One game, from the empty board. It refuses an illegal move."""

    def __init__(self, game: Game, moves: Iterable[int] = ()) -> None:
        self.game = game
        self.board = [EMPTY] * game.cells
        self.history: list[int] = []
        self.outcome: int | None = None
        """The value for X once the game is over."""
        self._twists = game.rules is Rules.TWIST
        self._earlier_boards: list[list[int]] = []
        for move in moves:
            self.play(move)

    @property
    def player(self) -> int:
        """Whose turn it is."""
        return O if len(self.history) % 2 else X

    def moves(self) -> list[int]:
        """The legal moves in ascending order, each as its canonical integer."""
        if self.outcome is not None:
            return []
        if self._twists:
            return twist_moves(self.game, self.board, self.player)
        return [cell for cell, mark in enumerate(self.board) if mark == EMPTY]

    def is_legal(self, move: int) -> bool:
        cell = move // TURNS if self._twists else move
        return self.outcome is None and 0 <= cell < self.game.cells and self.board[cell] == EMPTY

    def canonical(self, move: int) -> int:
        """The least integer for the same next move. They differ only where a placement wins before its turn."""
        if self._twists and move // TURNS in winning_placements(self.game, self.board, self.player):
            return move - move % TURNS
        return move

    def play(self, move: int) -> int | None:
        """Make the next move, and return the outcome."""
        if not self.is_legal(move):
            raise ValueError(f"{move} is not a legal move after {self.history}")
        if self._twists:
            return self._place_and_turn(move)
        player = self.board[move] = self.player
        self.history.append(move)
        if len(self.longest_run(move)) >= self.game.k:
            self.outcome = player
        elif len(self.history) == self.game.cells:
            self.outcome = 0
        return self.outcome

    def _place_and_turn(self, move: int) -> int | None:
        cell, turn = divmod(move, TURNS)
        self._earlier_boards.append(self.board.copy())
        player = self.board[cell] = self.player
        self.history.append(move)
        if len(self.longest_run(cell)) >= self.game.k:
            self.outcome = player
            return player
        self.board[:] = turned(self.game, self.board, turn)
        owners = line_owners(self.game, self.board)
        if owners or len(self.history) == self.game.cells:
            self.outcome = sum(owners)  # lines for both cancel out
        return self.outcome

    def undo(self) -> None:
        move = self.history.pop()
        if self._twists:
            self.board[:] = self._earlier_boards.pop()
        else:
            self.board[move] = EMPTY
        self.outcome = None

    def winning_cells(self) -> tuple[int, ...]:
        """The cells of the line that ended the game, if one did. Where a turn gave both players one, of both."""
        if self._twists:
            runs = [self.longest_run(cell) for cell, mark in enumerate(self.board) if mark != EMPTY]
            longest = {self.board[run[0]]: run for run in sorted(runs, key=len) if len(run) >= self.game.k}
            return tuple(sorted(cell for run in longest.values() for cell in run))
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
