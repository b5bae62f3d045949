"""Board ids, and the symmetries that make boards equivalent."""

from collections.abc import Callable, Sequence
from functools import cache
from operator import itemgetter

from strategies.game import EMPTY, Game, O, X


@cache
def symmetries(game: Game) -> tuple[tuple[int, ...], ...]:
    """The distinct ways to turn or flip the board, identity first: image[i] = board[symmetry[i]]."""
    grid = [range(row * game.cols, (row + 1) * game.cols) for row in range(game.rows)]
    grids: list[Sequence[Sequence[int]]] = [grid]
    if game.rows == game.cols:
        grids.append(list(zip(*grid, strict=True)))
    images = (
        tuple(cell for row in each[::down] for cell in row[::across])
        for each in grids
        for down in (1, -1)
        for across in (1, -1)
    )
    return tuple(dict.fromkeys(images))


def board_id(board: Sequence[int]) -> int:
    """The board as a base-3 number: empty 0, X 1, O 2, with cell 0 least significant."""
    number = 0
    for mark in reversed(board):
        number = number * 3 + int(mark) % 3
    return number


def board_from_id(game: Game, number: int) -> tuple[int, ...]:
    """The inverse of `board_id`."""
    if not 0 <= number < 3**game.cells:
        raise ValueError(f"ids on {game} run from 0 to 3^{game.cells} - 1, so {number} is not one")
    board = []
    for _ in range(game.cells):
        number, digit = divmod(number, 3)
        board.append((EMPTY, X, O)[digit])
    return tuple(board)


def canonical_id(game: Game, board: Sequence[int]) -> int:
    """The least id over the board's symmetries."""
    digits = [mark % 3 for mark in board]
    # Digits listed from the most significant compare as their numbers do, so only the least is converted.
    return board_id(least_image(game, digits)[::-1])


def least_image(game: Game, board: Sequence[int]) -> tuple[int, ...]:
    """The same for all boards that are symmetric to this one, and quicker to find than `canonical_id`."""
    return min([read(board) for read in _readers_from_last_cell(game)])


@cache
def _readers_from_last_cell(game: Game) -> list[Callable[[Sequence[int]], tuple[int, ...]]]:
    return [itemgetter(*reversed(symmetry)) if game.cells > 1 else tuple for symmetry in symmetries(game)]
