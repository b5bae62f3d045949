"""Reading FEN and EPD as they come. Only the notation is judged here: what it can hold is for a codec to say."""

import re
from collections.abc import Iterator

from harness.errors import UsageError
from harness.system.text_input import display_name, numbered_lines

_RUNS = [(str(length), "." * length) for length in range(8, 0, -1)]
_PIECES = "pnbrqkPNBRQK"
_COUNTER = re.compile(r"[0-9]{1,9}")
_TIDY = re.compile(
    rf"(?P<four>(?P<board>[1-8{_PIECES}/]+) [wb] (?:-|(?=[KQkq])K?Q?k?q?) (?:-|[a-h][36]))"
    r"(?:(?P<counters> (?:0|[1-9][0-9]{0,8}) [1-9][0-9]{0,8})(?:[;, ][^/]*)?|(?!.*(?:hmvc|fmvn))(?: ?;| [ab]m )[^/]*|)"
)
"""Nearly every line is like this, and needs no closer look."""
_TWO_DIGITS = re.compile(r"[1-8]{2}")
_WRAPPED = re.compile(r"""(?:\[FEN\s+)?["']([^"']*)["'](?:[\],;\s].*)?""", re.IGNORECASE)
_QUOTED = re.compile(r'"[^"]*"')
_COMMENT = re.compile(r"(?:(?<![a-h][1-8])(?<![=-][QRBNO])#|\s//|\s%|\{).*")  # the # of a move such as Qh4# starts none
_SECOND_BOARD = re.compile(rf"(?:/[1-8{_PIECES}]{{1,8}}){{7}}")
_OPCODE = re.compile(r"[A-Za-z]\w{1,14}", re.ASCII)
_USUAL_OPCODE = re.compile(r"a[cm][dns]?|bm|c[e0-9]|dm|eco|fmvn|hmvc|id|noop|p[mv]|rc|sm|v[0-9]|D[0-9]+")
_HEADINGS = {"fen", "fens", "epd", "position", "positions"}


def read_fens(path: str) -> Iterator[tuple[int, str]]:
    """The positions of a file, each with its line number, as FENs of six fields."""
    first = True
    for number, line in numbered_lines(path):
        if line.startswith((";", "//", "%")) or not line.strip(',"'):
            continue
        heading, first = first and re.split(r"[,;\t]", line)[0].strip('" ').lower() in _HEADINGS, False
        if not heading:
            try:
                yield number, parse_fen(line)
            except UsageError as error:
                raise UsageError(f"{display_name(path)}, line {number}: {error}") from None


def parse_fen(text: str) -> str:
    """A line of FEN or EPD as a FEN of six fields, in the one standard spelling."""
    if tidy := _TIDY.fullmatch(text):
        _require_board(tidy["board"])
        return tidy["four"] + (tidy["counters"] or " 0 1")
    if wrapped := _WRAPPED.fullmatch(text):
        text = wrapped[1]
    text = _COMMENT.sub("", _QUOTED.sub('""', text))
    head = re.split(r"[;,|]", text, maxsplit=1)[0]
    fields = head.split()
    _require_board(fields[0] if fields else "")
    if len(fields) < 4:
        missing = ("side to move", "castling rights", "en passant square")[len(fields) - 1]
        raise UsageError(f"the position stops before its {missing}: a FEN has four or six fields")
    rest = " ".join(fields[4:]) + text[len(head) :]
    if _SECOND_BOARD.search(rest):
        raise UsageError("there is more than one position on the line")
    return " ".join([fields[0], _side(fields[1]), _castling(fields[2]), _en_passant(fields[3]), *_counters(rest)])


def expand(board: str) -> str:
    """The first field with a dot for each empty square."""
    for digit, run in _RUNS:
        board = board.replace(digit, run)
    return board


def contract(board: str) -> str:
    for digit, run in _RUNS:
        board = board.replace(run, digit)
    return board


def _require_board(board: str) -> None:
    squares = expand(board)
    shaped = len(squares) == 71 and squares[8::9] == "///////" and squares.count("/") == 7
    if shaped and not board.strip(_PIECES + "12345678/") and not _TWO_DIGITS.search(board):
        return
    ranks = board.split("/")
    if len(ranks) == 1:
        raise UsageError(f"{_shown(board)} is not a chess position: a FEN starts with 8 ranks joined by /")
    if len(ranks) != 8:
        raise UsageError(f"the board has {len(ranks)} ranks, not 8")
    for number, rank in zip(range(8, 0, -1), ranks, strict=True):
        if stray := rank.strip(_PIECES + "12345678"):
            raise UsageError(f"rank {number} holds {stray[0]!r}, which is neither a piece nor a count from 1 to 8")
        if len(expand(rank)) != 8:
            raise UsageError(f"rank {number} has {len(expand(rank))} squares, not 8")
        if _TWO_DIGITS.search(rank):
            raise UsageError(f"rank {number} has two counts of empty squares in a row")


def _side(field: str) -> str:
    if field.lower() not in ("w", "b"):
        raise UsageError(f"the side to move is {_shown(field)}, not w or b")
    return field.lower()


def _castling(field: str) -> str:
    rights = "".join(right for right in "KQkq" if right in field)
    if field != "-" and len(rights) != len(field):
        raise UsageError(f"the castling rights are {_shown(field)}, not - or some of KQkq")
    return rights or "-"


def _en_passant(field: str) -> str:
    if not re.fullmatch(r"-|[a-hA-H][36]", field):
        raise UsageError(f"the en passant square is {_shown(field)}, not - or a square on rank 3 or 6")
    return field.lower()


def _counters(rest: str) -> list[str]:
    """The half-move clock and the move number: from the fifth and sixth fields, else from `hmvc` and `fmvn`."""
    words = re.split(r"[;,|]", rest, maxsplit=1)[0].split()
    counters = []
    for name, opcode, default in ("half-move clock", "hmvc", "0"), ("move number", "fmvn", "1"):
        if words and not _starts_operation(words[0], rest):
            value = words.pop(0)
        else:
            operation = re.search(rf"(?:^|[;\s]){opcode}\b\s*([^;\s]*)", rest)
            value = operation[1] if operation else default
        if not _COUNTER.fullmatch(value):
            raise UsageError(f"the {name} is {_shown(value)}, not a whole number of up to nine digits")
        counters.append(str(int(value)))
    return counters


def _starts_operation(word: str, rest: str) -> bool:
    """Without its semicolon, an operation that nobody has heard of is more likely a mistyped counter."""
    return bool((_OPCODE if ";" in rest else _USUAL_OPCODE).fullmatch(word))


def _shown(text: str) -> str:
    return repr(text if len(text) <= 30 else text[:30] + "...")
