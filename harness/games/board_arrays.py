"""Games and boards as callers of the Python API give them."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from harness.errors import UsageError
from harness.games.board_parser import Board, located, parse_marks
from harness.games.family import family_of
from harness.games.notation import parse_game
from strategies.game import EMPTY, Game, O, X


def as_game(game: Game | str) -> Game:
    """A game of marks in a line, from itself or its name."""
    game = game if isinstance(game, Game) else parse_game(str(game))
    family_of(game)  # refuses a game that cannot be played
    return game


def as_board(game: Game, board: str | ArrayLike) -> Board:
    """A board from its text, or from its marks, flat or in rows. It need not be reachable."""
    if isinstance(board, str):
        return parse_marks(game, board)
    marks = _array(board)
    if marks.shape not in _shapes(game):
        raise UsageError(f"a board of {game} has the shape {' or '.join(map(str, _shapes(game)))}, not {marks.shape}")
    _check_marks(marks.reshape(1, game.cells), "the board")
    return tuple(marks.astype(np.int8).ravel().tolist())


def as_boards(game: Game, boards: ArrayLike) -> NDArray[np.int8]:
    """One board a row, from an array of flat or square boards, or from their texts. They need not be reachable."""
    marks = _array(boards)
    if marks.ndim == 1 and all(isinstance(text, str) for text in marks):
        parsed = np.empty((len(marks), game.cells), np.int8)
        for index, text in enumerate(marks.tolist()):
            with located(f"boards[{index}]"):
                parsed[index] = parse_marks(game, text)
        return parsed
    if marks.shape[1:] not in _shapes(game):
        shapes = f"(N, {game.cells}) or (N, {game.rows}, {game.cols})"
        raise UsageError(f"N boards of {game} have the shape {shapes}, not {marks.shape}")
    marks = marks.reshape(-1, game.cells)
    _check_marks(marks, "boards[{}]")
    return marks.astype(np.int8, copy=False)


def _shapes(game: Game) -> list[tuple[int, ...]]:
    return [(game.cells,), (game.rows, game.cols)]


def _array(values: ArrayLike) -> NDArray[Any]:
    try:
        return np.asarray(values)
    except ValueError:
        raise UsageError("the boards, or their rows, are not all of one length") from None


def _check_marks(boards: NDArray[Any], name: str) -> None:
    invalid = (boards != X) & (boards != O) & (boards != EMPTY)
    if invalid.any():
        index, cell = np.argwhere(invalid)[0]
        mark = boards[index].tolist()[cell]
        raise UsageError(f"{name.format(index)} has {mark!r} in cell {cell}: use 1 for X, -1 for O and 0 for a blank")
