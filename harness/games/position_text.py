"""Positions as the text that codecs take and give, for boards and for chess alike."""

from collections.abc import Iterator, Sequence

from harness.errors import UsageError
from harness.games.board_parser import parse_board, parse_marks, read_positions
from harness.games.chess.fen import parse_fen, read_fens
from harness.games.notation import format_board
from strategies import CHESS, Game
from strategies.codec import FIELDS

_DEFAULT_FIELDS = ("", "w", "-", "-", "0", "1")


def read_texts(game: Game, path: str) -> Iterator[tuple[int, str]]:
    """The positions of a file in their standard spelling, each with its line number."""
    if game == CHESS:
        return read_fens(path)
    return ((number, format_board(game, board)) for number, board in read_positions(game, path))


def respell(game: Game, decoded: str) -> str:
    """What a codec gave back, in the standard spelling. It may leave off the last fields of a FEN."""
    if game != CHESS:
        return format_board(game, parse_board(game, decoded))
    omitted = _DEFAULT_FIELDS[len(decoded.split()) :]
    return parse_fen(" ".join([decoded, *omitted]) if omitted else decoded)


def kept_fields(game: Game, keeps: Sequence[str]) -> tuple[str, ...]:
    """Those of a codec's fields that the game has."""
    return tuple(field for field in (FIELDS if game == CHESS else FIELDS[:1]) if field in keeps)


def lost_fields(game: Game, keeps: Sequence[str], position: str, decoded: str) -> tuple[str, ...]:
    """The kept fields that did not come back. Text that is no position has lost them all."""
    if decoded == position:
        return ()
    try:
        spelled = respell(game, decoded) if game == CHESS else format_board(game, parse_marks(game, decoded))
    except UsageError:
        return kept_fields(game, keeps)
    pairs = zip(FIELDS, position.split(), spelled.split(), strict=False)
    return tuple(field for field, given, got in pairs if field in keeps and given != got)
