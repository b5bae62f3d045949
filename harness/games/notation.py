"""Games, boards and moves as people write them."""

import re
from collections.abc import Iterable, Sequence

from harness.errors import UsageError, suggestion
from harness.games.referee import TURNS, Referee, winning_placements
from strategies.game import EMPTY, NAMED_GAMES, Game, O, Rules, X

MARKS = {X: "X", O: "O", EMPTY: "."}
QUADRANTS = ("top-left", "top-right", "bottom-left", "bottom-right")
DIRECTIONS = ("clockwise", "anticlockwise")

_WINS_AT_ONCE = "wins at once"
_QUADRANT_SPELLINGS = {
    spelling: quadrant
    for quadrant, spellings in enumerate(
        ("0 tl nw topleft upperleft", "1 tr ne topright upperright",
         "2 bl sw bottomleft lowerleft", "3 br se bottomright lowerright")
    )
    for spelling in spellings.split()
}  # fmt: skip
_DIRECTION_SPELLINGS = {
    spelling: direction
    for direction, spellings in enumerate(
        ("0 c cw r right clockwise", "1 a acw ccw l left anticlockwise counterclockwise")
    )
    for spelling in spellings.split()
}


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
    """A move as people say it: `4`, or in a twist game `4 top-left clockwise`.

    Given the board it is played on, a placement that wins before any turn is `4 (wins at once)`.
    """
    if game.rules is not Rules.TWIST:
        return str(move)
    cell, turn = divmod(move, TURNS)
    if board is not None and _wins_at_once(game, board, cell):
        return f"{cell} ({_WINS_AT_ONCE})"
    return f"{cell} {QUADRANTS[turn // 2]} {DIRECTIONS[turn % 2]}"


def format_choices(game: Game, moves: Iterable[int], board: Sequence[int] | None = None) -> list[str]:
    """Alternative moves on one board. In a twist game, those that share a cell make one entry."""
    if game.rules is not Rules.TWIST:
        return [str(move) for move in moves]
    turns: dict[int, set[int]] = {}
    for move in sorted(moves):
        turns.setdefault(move // TURNS, set()).add(move % TURNS)
    return [
        f"{cell} ({_WINS_AT_ONCE})"
        if board is not None and _wins_at_once(game, board, cell)
        else f"{cell} {_format_turns(turns[cell])}"
        for cell in turns
    ]


def _format_turns(turns: set[int]) -> str:
    if len(turns) == TURNS:
        return "with any turn"
    ways = ([way for i, way in enumerate(DIRECTIONS) if quadrant * 2 + i in turns] for quadrant in range(4))
    return " or ".join(
        f"{name} {way[0] if len(way) == 1 else 'either way'}" for name, way in zip(QUADRANTS, ways, strict=True) if way
    )


def format_history(game: Game, moves: Iterable[int]) -> list[str]:
    """Each move of a legal game from the empty board."""
    if game.rules is not Rules.TWIST:
        return [str(move) for move in moves]
    referee, said = Referee(game), []
    for move in moves:
        said.append(format_move(game, move, referee.board))
        referee.play(move)
    return said


def parse_move(game: Game, text: str, board: Sequence[int] | None = None) -> int:
    """Read what `format_move` writes, or a short form such as `4 tl cw`.

    Given the board, a taken cell is refused, and a placement that wins at once needs no turn.
    """
    spelled = re.sub(rf"\b(cell|quadrant|turn|then|{_WINS_AT_ONCE})\b", " ", text.lower())
    match = re.fullmatch(r"[\s(]*(-?[0-9]{1,9})(?![0-9])(.*)", spelled, re.DOTALL)
    words = re.findall(r"[^\s,;:/()_-]+", match[2]) if match else []
    if not match or (words and game.rules is not Rules.TWIST):
        raise UsageError(f"cannot read the move {text.strip()!r}: {move_help(game)}")
    cell = int(match[1])
    if not 0 <= cell < game.cells:
        raise UsageError(f"there is no cell {cell} on {game}: {move_help(game)}")
    if board is not None and board[cell] != EMPTY:
        raise UsageError(f"cell {cell} is taken by {MARKS[board[cell]]}")
    if game.rules is not Rules.TWIST:
        return cell
    if board is not None and _wins_at_once(game, board, cell):
        return cell * TURNS
    return cell * TURNS + _parse_turn(game, words)


def move_help(game: Game) -> str:
    """How to write a move, as a clause."""
    cells = f"a cell from 0 to {game.cells - 1}"
    if game.rules is not Rules.TWIST:
        return f"write {cells}"
    return f"write {cells}, a quadrant (tl, tr, bl, br) and a direction (cw, acw), as in 5 tl cw"


def _parse_turn(game: Game, words: list[str]) -> int:
    if not words:
        raise UsageError(f"the move also needs a quadrant to turn and a direction: {move_help(game)}")
    for length in 1, 2:
        quadrant = _QUADRANT_SPELLINGS.get("".join(words[:length]))
        if quadrant is None:
            continue
        direction = _DIRECTION_SPELLINGS.get("".join(words[length:]))
        if direction is None:
            given = " ".join(words[length:])
            cause = f"{given!r} is not a direction" if given else "the move also needs a direction"
            raise UsageError(f"{cause}: write clockwise (cw) or anticlockwise (acw)")
        return quadrant * 2 + direction
    raise UsageError(f"{words[0]!r} is not a quadrant: write one of {', '.join(QUADRANTS)}, or tl, tr, bl, br")


def _wins_at_once(game: Game, board: Sequence[int], cell: int) -> bool:
    return cell in winning_placements(game, board, O if sum(board) else X)


def draw_board(game: Game, board: Sequence[int]) -> list[str]:
    """The board as lines of text of equal width. A twist game has rules drawn between its quadrants."""
    return draw_cells(game, [MARKS[mark] for mark in board])


def draw_cells(game: Game, labels: Sequence[str]) -> list[str]:
    """One label for each cell, such as its number, laid out as `draw_board` lays out marks."""
    width = max(map(len, labels))
    padded = [label.rjust(width) for label in labels]
    rows = [padded[start : start + game.cols] for start in range(0, game.cells, game.cols)]
    if game.rules is not Rules.TWIST:
        return [" ".join(row) for row in rows]
    side = game.cols // 2
    lines = [" ".join([*row[:side], "|", *row[side:]]) for row in rows]
    return [*lines[:side], "+".center(len(lines[0]), "-"), *lines[side:]]
