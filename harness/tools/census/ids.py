"""Board ids for callers of the Python API, who may name games and boards by their text."""

from operator import index

from numpy.typing import ArrayLike

from harness.errors import UsageError
from harness.games.board_arrays import as_board, as_game
from harness.games.board_parser import Board
from strategies import symmetry
from strategies.game import Game


def board_id(game: Game | str, board: str | ArrayLike) -> int:
    """The board as a base-3 number: blank 0, X 1, O 2, with cell 0 least significant."""
    return symmetry.board_id(as_board(as_game(game), board))


def canonical_id(game: Game | str, board: str | ArrayLike) -> int:
    """The least id over the board's symmetries: eight for a square, four for another rectangle."""
    game = as_game(game)
    return symmetry.canonical_id(game, as_board(game, board))


def board_from_id(game: Game | str, number: int) -> Board:
    """The board that has this id, as 1 for X, -1 for O and 0 for a blank in each cell."""
    game = as_game(game)
    try:
        return symmetry.board_from_id(game, index(number))
    except TypeError:
        raise UsageError(f"an id is a whole number, and {number!r} is not one") from None
    except ValueError:
        raise UsageError(f"ids on {game} run from 0 to 3^{game.cells} - 1") from None


def boards_in_class(game: Game | str, number: int) -> tuple[Board, ...]:
    """Every board symmetric to the one with this id, in ascending order of id. The first has the canonical id."""
    game = as_game(game)
    board = board_from_id(game, number)
    images = {tuple(board[cell] for cell in each) for each in symmetry.symmetries(game)}
    return tuple(sorted(images, key=symmetry.board_id))
