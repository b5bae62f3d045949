"""An m,n,k board as text, for the codecs."""

from strategies.game import Game


def marks_of(game: Game, board: str) -> str:
    """`X.O/.X./...` without its slashes. Raise ValueError for text that is not a board of this game."""
    marks = board.replace("/", "")
    if len(marks) != game.cells or marks.strip("XO."):
        raise ValueError(f"it is not a {game} board of X, O and dots")
    return marks


def board_of(game: Game, marks: str) -> str:
    """The marks in rows, joined by slashes."""
    return "/".join([marks[start : start + game.cols] for start in range(0, game.cells, game.cols)])
