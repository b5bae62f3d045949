"""Games, boards and moves as people write them."""

from collections.abc import Sequence

from harness.errors import UsageError, suggestion
from strategies.game import EMPTY, NAMED_GAMES, Game, O, X

MARKS = {X: "X", O: "O", EMPTY: "."}


def parse_game(text: str) -> Game:
    try:
        return Game.parse(text)
    except ValueError as error:
        nearest = suggestion(text, [*NAMED_GAMES, "3x3", "4x4", "15x15k5"]) if "write" in str(error) else ""
        raise UsageError(f"cannot use the game {text!r}: {error}.{nearest}") from None


def format_board(game: Game, board: Sequence[int]) -> str:
    """Rows joined by `/`, as in `X.O/.X./...`."""
    marks = "".join(MARKS[mark] for mark in board)
    return "/".join(marks[start : start + game.cols] for start in range(0, game.cells, game.cols))


def format_move(game: Game, move: int) -> str:
    """A move as people say it."""
    return str(move)


def draw_board(game: Game, board: Sequence[int]) -> list[str]:
    """The board as lines of text of equal width."""
    return [" ".join(row) for row in format_board(game, board).split("/")]
