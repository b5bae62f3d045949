"""Reading boards, and files of them, however they were typed."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache

from harness.errors import UsageError
from harness.games.family import family_of
from harness.games.notation import format_board
from harness.system.text_input import display_name, numbered_lines
from strategies.game import EMPTY, Game, O, X

Board = tuple[int, ...]

_MARKS = {"x": X, "X": X, "o": O, "O": O} | dict.fromkeys(".-_bB", EMPTY)
_MARK_CHARS = "".join(_MARKS)
_LEADING_NUMBERS = re.compile(r"^[\s,;|]*(?:-?\d+[.):]?[\s,;|]+(?=[^\s,;|]))*")
_PIECE_AND_GAP = re.compile(r"([^\s,;|/]+)([\s,;|/]*)")
_QUOTES = re.compile(r"[\"'“”‘’\[\]]|(?<!\S)-+\+-+(?!\S)")
_MOST_HEADINGS = 5
_QUOTED_LENGTH = 60


def parse_board(game: Game, text: str) -> Board:
    """The board that `text` spells, as X, O or 0 for each cell. Refuse one that no game can reach."""
    board = parse_marks(game, text)
    require_reachable(game, board)
    return board


def require_reachable(game: Game, board: Sequence[int]) -> None:
    try:
        family_of(game).check_reachable(board)
    except ValueError as error:
        raise UsageError(_refusal(game, format_board(game, board), error)) from None


@contextmanager
def located(place: str | None) -> Iterator[None]:
    """Say which of many positions a refusal is about, as in `file.txt, line 3`."""
    try:
        yield
    except UsageError as error:
        if place is None:
            raise
        raise type(error)(f"{place}: {error}") from None


def parse_marks(game: Game, text: str) -> Board:
    """The board that `text` spells, whether or not a game can reach it."""
    try:
        board, rest = _read(game, text)
        if rest:
            raise ValueError(f"{_quote(rest)} follows its last cell")
    except ValueError as error:
        raise UsageError(_refusal(game, text, error)) from None
    return board


def read_positions(game: Game, path: str) -> Iterator[tuple[int, Board]]:
    """The line number and board of each position in a file, or in standard input for `-`.

    Whatever follows a board on its line is ignored, and so are columns of numbers before it. A title or column names
    before the first board draw a warning.
    """
    name = display_name(str(path))
    headings: list[tuple[int, UsageError]] = []
    started = False
    for number, line in numbered_lines(str(path)):
        try:
            board = _board_on_line(game, line)
        except ValueError as error:
            refusal = UsageError(f"{name}, line {number}: {_refusal(game, line, error)}")
            if started or len(headings) == _MOST_HEADINGS or not _is_heading(line):
                raise refusal from None
            headings.append((number, refusal))
            continue
        if board is None:
            continue
        if headings and not started:
            _warn_of_headings(name, [number for number, _ in headings])
        started = True
        yield number, board
    if headings and not started:
        raise headings[0][1]


def _board_on_line(game: Game, line: str) -> Board | None:
    """None for a spreadsheet's empty row, or its quoted comment."""
    if clean := _clean_line(game.rows, game.cols).match(line):
        board = _board(clean[1].replace("/", ""))
    elif _PIECE_AND_GAP.search(text := _without_numbering(line)):
        board, _ = _read(game, text)
    else:
        return None
    family_of(game).check_reachable(board)
    return board


@cache
def _clean_line(rows: int, cols: int) -> re.Pattern[str]:
    """A board as we write it, alone or before a number. Most lines are so, and this reads them twice as fast."""
    row = f"[{re.escape(_MARK_CHARS)}]{{{cols}}}"
    return re.compile(rf"({row}(?:/{row}){{{rows - 1}}})(?:[ ,\t]-?\d|$)")


def _without_numbering(line: str) -> str:
    return _LEADING_NUMBERS.sub("", _plain(line))


def _read(game: Game, text: str) -> tuple[Board, str]:
    """The board at the start of the text, and what follows it."""
    pieces, rest = _split(game, _plain(text))
    _check_shape(game, pieces)
    return _board("".join(marks for marks, _ in pieces)), rest


def _board(marks: str) -> Board:
    return tuple(map(_MARKS.__getitem__, marks))


def _plain(text: str) -> str:
    """The text without its comment, its quotes, the rule between quadrants, or an editor's `…` for three blanks."""
    return _QUOTES.sub("", unicodedata.normalize("NFKC", text).partition("#")[0]).strip()


def _split(game: Game, text: str) -> tuple[list[tuple[str, str]], str]:
    """The board's runs of marks, each with the separator after it; then the rest of the text.

    A separator of a kind not yet seen may start a further column, unless it is the `/` between rows.
    """
    pieces: list[tuple[str, str]] = []
    seen: set[str] = set()
    count, gap = 0, "/"
    for match in _PIECE_AND_GAP.finditer(text):
        marks = match[1]
        invalid = marks.lstrip(_MARK_CHARS)[:1]
        new_kind = "/" not in gap and gap not in seen
        is_full = count >= game.cells
        if (new_kind and (invalid or is_full)) or (invalid and is_full and "/" not in gap):
            return pieces, text[match.start() :]
        if invalid:
            raise ValueError(f"{invalid!r} is not a mark: write X, O, and one of . - _ b for a blank")
        seen.add(gap)
        count, gap = count + len(marks), match[2]
        pieces.append((marks, gap))
    return pieces, ""


def _check_shape(game: Game, pieces: list[tuple[str, str]]) -> None:
    """Separators may stand between all the rows or all the cells, and `/` only between rows."""
    rows = "".join(marks + "/" * ("/" in gap) for marks, gap in pieces).rstrip("/").split("/")
    count = sum(map(len, rows))
    if count != game.cells:
        raise ValueError(f"it has {count:,} cell{'s' * (count != 1)}, and {game} has {game.cells:,}")
    if len(rows) == 1 and any(len(marks) not in (1, game.cells) for marks, _ in pieces):
        rows = [marks for marks, _ in pieces]
    for number, row in enumerate(rows, 1):
        if len(rows) > 1 and len(row) != game.cols:
            raise ValueError(f"its row {number} is {len(row)} long, and {game} has {game.rows} rows of {game.cols}")


def _is_heading(line: str) -> bool:
    """Does the line start with a word, rather than with a mistyped board?"""
    first = re.split(r"[\s,;|]+", _without_numbering(line))[0]
    marks = sum(char in _MARKS for char in first)
    return "/" not in first and any(map(str.isalpha, first)) and 2 * marks < len(first)


def _warn_of_headings(name: str, numbers: list[int]) -> None:
    from harness.system.console import warn  # rich is too heavy for a worker that reads a clean file

    for number in numbers:
        warn(f"{name}, line {number}: skipped as a heading")


def _refusal(game: Game, text: str, cause: ValueError) -> str:
    return f"{_quote(text.strip())} is not a position of {game}: {cause}"


def _quote(text: str) -> str:
    return repr(text if len(text) <= _QUOTED_LENGTH else text[: _QUOTED_LENGTH - 3] + "…")
