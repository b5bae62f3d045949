"""What all games of marks in a line share: whose move it is, and the lines on the board."""

from collections.abc import Sequence
from functools import cache

from strategies.game import Game, O, X

_STEPS = ((0, 1), (1, 0), (1, 1), (1, -1))


def player_to_move(board: Sequence[int]) -> int:
    return O if sum(board) else X


def check_counts(xs: int, os: int) -> None:
    if xs - os not in (0, 1):
        raise ValueError(f"it has {xs} X and {os} O, but X moves first and so has as many marks as O, or one more")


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


def longest_run(game: Game, board: Sequence[int], cell: int) -> list[int]:
    """The longest straight run of like marks through a cell."""
    rows, cols, mark = game.rows, game.cols, board[cell]
    start_row, start_col = divmod(cell, cols)
    longest = [cell]
    for down, across in _STEPS:
        run = [cell]
        for sign in 1, -1:
            row, col = start_row + sign * down, start_col + sign * across
            while 0 <= row < rows and 0 <= col < cols and board[row * cols + col] == mark:
                run.append(row * cols + col)
                row, col = row + sign * down, col + sign * across
        if len(run) > len(longest):
            longest = run
    return longest
