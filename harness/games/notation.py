"""Games, boards and moves as people write them."""

import re
from collections.abc import Sequence

from harness.errors import UsageError, suggestion
from harness.games.family import family_of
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


def format_move(game: Game, move: int, board: Sequence[int] | None = None) -> str:
    return family_of(game).format_move(move, board)


def parse_move(game: Game, text: str, board: Sequence[int] | None = None) -> int:
    """Read what `format_move` writes, or a short form such as `4 tl cw`. Given the board, refuse a taken cell."""
    family = family_of(game)
    spelled = re.sub(r"\b(cell|quadrant|turn|then|wins at once)\b", " ", text.lower())
    match = re.fullmatch(r"[\s(]*(-?[0-9]{1,9})(?![0-9])(.*)", spelled, re.DOTALL)
    words = re.findall(r"[^\s,;:/()_-]+", match[2]) if match else []
    if not match or (words and family.moves_per_cell == 1):
        raise UsageError(f"cannot read the move {text.strip()!r}: {family.move_help()}")
    cell = int(match[1])
    if not 0 <= cell < game.cells:
        raise UsageError(f"there is no cell {cell} on {game}: {family.move_help()}")
    if board is not None and board[cell] != EMPTY:
        raise UsageError(f"cell {cell} is taken by {MARKS[board[cell]]}")
    return family.parse_move(cell, words, board)


def draw_board(game: Game, board: Sequence[int]) -> list[str]:
    """The board as lines of text of equal width."""
    return draw_cells(game, [MARKS[mark] for mark in board])


def draw_cells(game: Game, labels: Sequence[str]) -> list[str]:
    """One label for each cell, such as its number, laid out as `draw_board` lays out marks."""
    width = max(map(len, labels))
    padded = [label.rjust(width) for label in labels]
    rows = [padded[start : start + game.cols] for start in range(0, game.cells, game.cols)]
    side = family_of(game).block_size or max(game.rows, game.cols)
    lines = [" | ".join(" ".join(row[col : col + side]) for col in range(0, game.cols, side)) for row in rows]
    divider = "-+-".join("-" * len(block) for block in lines[0].split(" | "))
    return [each for row, line in enumerate(lines) for each in ([line] if row % side else [divider, line])][1:]
