"""The m,n,k games: a move is any open cell, and the first line of k wins."""

from collections.abc import Sequence
from functools import cache

from harness.games.family import Family
from harness.games.lines import check_counts, longest_run, player_to_move
from harness.games.notation import MARKS
from strategies.game import EMPTY, Game, O, X


class Mnk(Family):
    def moves(self, board: Sequence[int], player: int) -> list[int]:
        return [cell for cell, mark in enumerate(board) if mark == EMPTY]

    def play(self, board: list[int], move: int, player: int) -> int | None:
        board[move] = player
        return player if len(longest_run(self.game, board, move)) >= self.game.k else None

    def outcome(self, board: Sequence[int]) -> int | None:
        for player in X, O:
            if _line_starts(self.game, _marks(board, player)):
                return player
        return None if EMPTY in board else 0

    def check_reachable(self, board: Sequence[int]) -> None:
        """With the right counts and no line, the marks can be played in any order.

        So a board with lines is reachable just when taking back one mark of the player who moved last leaves none.
        """
        marks = {player: _marks(board, player) for player in (X, O)}
        check_counts(marks[X].bit_count(), marks[O].bit_count())
        mover = player_to_move(board)
        last_lines = _line_starts(self.game, marks[-mover])
        if _line_starts(self.game, marks[mover]):
            if last_lines:
                raise ValueError("both players have a line, but the game ends at the first")
            raise ValueError(f"{MARKS[mover]} has a line, but {MARKS[-mover]} has moved since the game ended")
        if last_lines and not _cells_in_every_line(self.game, last_lines):
            raise ValueError(f"{MARKS[-mover]} has lines that no single last move completes, so the game ended earlier")


def _marks(board: Sequence[int], player: int) -> int:
    return int("".join(["1" if mark == player else "0" for mark in reversed(board)]), 2)


@cache
def _directions(game: Game) -> tuple[tuple[int, int], ...]:
    """For each direction, the step between cells and the mask of cells from which k of them stay on the board."""
    span = game.k - 1
    directions = []
    for down, across in (0, 1), (1, 0), (1, 1), (1, -1):
        row = sum(1 << col for col in range(game.cols) if 0 <= col + span * across < game.cols)
        starts = sum(row << index * game.cols for index in range(game.rows - span * down))
        if starts:
            directions.append((abs(down * game.cols + across), starts))
    return tuple(directions)


def _line_starts(game: Game, marks: int) -> list[tuple[int, int]]:
    """For each direction in which the marks hold a line: its step, and the mask of the lines' first cells."""
    found = []
    for step, starts in _directions(game):
        for index in range(game.k):
            starts &= marks >> index * step
        if starts:
            found.append((step, starts))
    return found


def _cells_in_every_line(game: Game, line_starts: list[tuple[int, int]]) -> int:
    common = -1
    for step, starts in line_starts:
        line = sum(1 << index * step for index in range(game.k))
        while starts and common:
            common &= line * (starts & -starts)
            starts &= starts - 1
    return common
