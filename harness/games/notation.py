"""Games, boards and moves as people write them."""

import re
from collections.abc import Iterable, Sequence

from harness.errors import UsageError, suggestion
from harness.games.coordinates import cell_at, coordinates, has_coordinates
from harness.games.family import family_of
from harness.games.referee import Referee
from strategies.game import EMPTY, NAMED_GAMES, Game, O, X

MARKS = {X: "X", O: "O", EMPTY: "."}

_MOVE = re.compile(r"[\s(]*(?P<cell>(?P<letters>[a-z]*)(?P<number>-?[0-9]{1,9}))(?![0-9])(?P<rest>.*)", re.DOTALL)
_DECORATION = re.compile(r"^\s*moves:|(?<![\w.])[0-9]+\.(?=\s*[a-z]|\s+[0-9])|[\[\]\"']|\.\s*$")
"""What a pasted record has beside its moves: a heading, move numbers such as `1.`, brackets, quotes, a full stop."""
_BETWEEN_MOVES = re.compile(r"[\s,;/|]+|(?<=[0-9])-?(?=[a-z]+[0-9])|(?<=[0-9])-")
_RESULT = re.compile(r"(?<=\S)\s+(1[-–:]0|0[-–:]1|(1/2|½|0\.5)[-–:](1/2|½|0\.5)|\*)[\s.]*$")
_PAIRS = re.compile(r"\s*[0-9]+,[0-9]+(\s+[0-9]+,[0-9]+)+\s*")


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


def name_cells(game: Game, cells: Iterable[int]) -> str:
    """For a player to read: by their coordinates on a large board, and otherwise by their numbers."""
    return " ".join(coordinates(game, cell) if has_coordinates(game) else str(cell) for cell in cells)


def format_record(game: Game, moves: Sequence[int], board: Sequence[int] | None = None) -> str:
    """Moves that are played in turn from a board, by default the empty one. `parse_record` reads this."""
    if has_coordinates(game):
        return name_cells(game, moves)
    return family_of(game).move_separator.join(family_of(game).format_history(moves, board))


def parse_move(game: Game, text: str, board: Sequence[int] | None = None) -> int:
    """Read what `format_move` writes, or a short form: `h8`, `4 tl cw`. Given the board, refuse a taken cell."""
    family = family_of(game)
    match = _MOVE.fullmatch(re.sub(r"\b(cell|quadrant|turn|then|wins at once)\b", " ", text.lower()))
    words = re.findall(r"[^\s,;:/()_-]+", match["rest"]) if match else []
    if not match or (words and family.moves_per_cell == 1):
        raise UsageError(f"cannot read the move {text.strip()!r}: {family.move_help()}")
    cell = cell_at(game, match["letters"], int(match["number"])) if match["letters"] else int(match["number"])
    if cell is None or not 0 <= cell < game.cells:
        raise UsageError(f"there is no cell {match['cell']} on {game}: {family.move_help()}")
    if board is not None and board[cell] != EMPTY:
        raise UsageError(f"cell {match['cell']} is taken by {MARKS[board[cell]]}")
    return family.parse_move(cell, words, board)


def parse_record(game: Game, text: str) -> Referee:
    """The game after these moves. A record of nothing but numbers holds moves as the JSON has them."""
    if _PAIRS.fullmatch(text):
        advice = "Write each move as one cell, such as h8, with the same separator between all of them"
        raise UsageError(f"cannot tell whether {text.split()[0]} is two moves, or a row and a column. {advice}.")
    if not re.search("[0-9]-[0-9]", without_result := _RESULT.sub("", text)):  # as in `4-8 1-0`, which is four moves
        text = without_result
    family, referee = family_of(game), Referee(game)
    words = [word for word in _BETWEEN_MOVES.split(_DECORATION.sub(" ", text.lower())) if word]
    are_integers = family.moves_per_cell > 1 and all(re.fullmatch("[0-9]{1,9}", word) for word in words)
    if family.moves_per_cell > 1:  # the words for a turn belong to the cell before them
        words = re.split(r" (?=[a-z]*[0-9])", " ".join(words)) if words else []
    for number, word in enumerate(words, 1):
        try:
            if referee.outcome is not None:
                raise UsageError("the game is already over")
            move = int(word) if are_integers else parse_move(game, word, referee.board)
            if not referee.is_legal(move):
                raise UsageError(family.format_illegal(move))
        except UsageError as error:
            raise UsageError(f"move {number}: {error}") from None
        referee.play(move)
    return referee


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
