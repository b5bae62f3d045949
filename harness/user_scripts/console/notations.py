"""The ways in which programs ask for a move."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from harness.user_scripts.console.program import MARK

Keys = tuple[str, ...]
"""The lines to type for one move."""

_ROWS, _COLUMNS = ("top", "mid", "low"), ("L", "M", "R")
_SEPARATORS = {"\n": r"(row|col\w*|[xy])\W*(\(.*\))?\W*$", " ": r"space|\d \d", ",": r"comma|\w, ?\w", "": r"\b\d\d\b"}
_LEAST_DIGITS_OF_A_BOARD = 7
_LABEL = re.compile(r"\w+(?:[-,.]\w+)?")


@dataclass(frozen=True)
class Notation:
    cells: tuple[Keys, ...]
    hints: tuple[str, ...] = ()
    """Patterns that a screen which wants this notation tends to have."""
    beyond: tuple[tuple[int, int, Keys], ...] = ()
    """Two cells, with the keys for a third in line with them that only a larger board has."""


def likeliest_first(screen: str) -> list[Notation]:
    notations = [*listed(screen), *_USUAL]
    return sorted(notations, key=lambda each: -sum(bool(re.search(hint, screen.lower())) for hint in each.hints))


def are_numbers(cells: Sequence[Keys]) -> bool:
    return not any(character.isalpha() for keys in cells for key in keys for character in key)


def with_a_mark(notation: Notation) -> list[Notation]:
    """For a program that asks at every move which mark to place."""
    return [
        Notation(tuple((*keys, MARK) for keys in notation.cells)),
        Notation(tuple((MARK, *keys) for keys in notation.cells)),
    ]


def _named(names: Sequence[str], *hints: str) -> Notation:
    return Notation(tuple((name,) for name in names), hints)


def _pairs(rows: str, columns: str, separator: str, hint: str) -> Notation:
    """Each of `rows` and `columns` has five names: one before the board, its three, and one after it."""

    def keys(row: int, column: int) -> Keys:
        return tuple(f"{rows[row + 1]}{separator}{columns[column + 1]}".split("\n"))

    beyond = (3, 7, keys(3, 2)), (1, 5, keys(2, 3)), (1, 5, keys(-1, 0)), (3, 7, keys(0, -1))
    return Notation(
        tuple(keys(*divmod(cell, 3)) for cell in range(9)),
        (
            hint,
            r"\b(row|col|coord|linh|fila|zeile|ligne|строк)",
            _SEPARATORS.get(separator, rf"\d{re.escape(separator)}\d"),
        ),
        tuple(each for each in beyond if "?" not in "".join(each[2])),
    )


def listed(screen: str) -> Iterator[Notation]:
    """Nine names that the screen itself gives, in three rows or in one line."""
    lines = [labels for line in screen.split("\n") if (labels := _LABEL.findall(line.replace("_", " ")))]
    rows = [one + two + three for one, two, three in zip(lines, lines[1:], lines[2:], strict=False) if len(two) == 3]
    lists = [re.findall(r"[\w-]+", found[0]) for found in re.finditer(r"([\w-]+'?, ?'?){8}[\w-]+", screen)]
    for names in rows + lists:
        is_a_numbered_board = sum(name in "0123456789" for name in names) >= _LEAST_DIGITS_OF_A_BOARD
        if len(names) == len(set(names)) == 9 and not is_a_numbered_board:
            yield _named(names, "", "")  # hints that match any screen


_ONE, _ZERO, _LOWER, _UPPER = "01234", "?0123", "?abcd", "?ABCD"
_USUAL = (
    _named("123456789", r"1\D{1,9}9|7\W+8\W+9", r"^(?![\s\S]*\b(row|col))"),
    _named("012345678", r"0\D{1,9}8|0\W+1\W+2\W+3", r"^(?![\s\S]*\b(row|col))"),
    *(
        _pairs(names, names, separator, hint)
        for separator in (*_SEPARATORS, ", ", "-", ".")
        for names, hint in ((_ONE, r"\b1\D{1,9}3\b"), (_ZERO, r"\b0\D{1,9}2\b"))
    ),
    *(
        _pairs(*names, separator, r"\b[a-c][1-3]\b|\ba\W+b\W+c\b")
        for separator, letters, digits in product(("", "\n", " ", ","), (_UPPER, _LOWER), (_ONE, _ZERO))
        if digits == _ONE or separator in ("", "\n")
        for names in ((letters, digits), (digits, letters))
    ),
    _named("abcdefghi", r"\bg\W+h\W+i\b"),
    _named("ABCDEFGHI", r"\bg\W+h\W+i\b"),
    _named("qweasdzxc", r"\bq\W*w\W*e\b"),
    _named([f"{row}-{column}" for row in _ROWS for column in _COLUMNS], "top"),
    *(
        _named(
            [separator.join(cell) for cell in product(("top", "middle", "bottom"), ("left", "middle", "right"))],
            "bottom",
        )
        for separator in "- "
    ),
    _named([row + column for row in "TMB" for column in _COLUMNS], r"\btl\b"),
)
