"""Reading endgame data: which columns hold the cells and the label, and which label means that X has won."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from harness.tools.datasets.endgame.final_boards import LABELS, LETTERS, Board
from harness.tools.datasets.orders.move_lists import CELLS
from harness.tools.datasets.reading import Headings, Line, find_separator, split
from strategies.game import EMPTY, O, X

_PAIRS = """
    positive/negative positivo/negativo positiva/negativa positif/negatif positiv/negativ positief/negatief
    pozitif/negatif pozitiv/negativ pozytywny/negatywny положительный/отрицательный pos/neg +/-
    true/false t/f wahr/falsch vrai/faux verdadero/falso verdadeiro/falso vero/falso waar/onwaar истина/ложь
    yes/no y/n ja/nein oui/non si/no sim/nao да/нет win/loss win/lose won/lost 1/0 1/-1
"""
_MOSTLY = 0.9  # the share of rows that must agree on what a label means: the rest may be the errors that we look for
_FEWEST_TO_LEARN_FROM = 10  # a word that is used less often could go with one result by chance
Marks = Mapping[str, int]

_UCI_MARKS = {letter: mark for mark, letter in LETTERS.items()}
USUAL_MARKS = _UCI_MARKS | dict.fromkeys(("blank", ".", "-", "_", ""), EMPTY)
_NUMBER = re.compile(r"-?[0-3](\.0)?")
_ROW_WORDS = ("t|top|upper", "m|c|mid|middle|center|centre", "b|bottom|lower")
_COLUMN_WORDS = ("l|left", "m|c|mid|middle|center|centre", "r|right")


@dataclass(frozen=True)
class Vocabulary:
    won: str
    not_won: str
    others: Mapping[str, bool]
    """Further words that are understood."""
    is_inferred: bool = False

    def meaning(self, label: str) -> bool | None:
        word = plain(label)
        return True if word == plain(self.won) else False if word == plain(self.not_won) else self.others.get(word)

    def word(self, won: bool) -> str:
        return self.won if won else self.not_won


@lru_cache(maxsize=256)
def plain(word: str) -> str:
    """The word without capitals or accents, and a whole number without its `+` or `.0`."""
    letters = unicodedata.normalize("NFKD", word.lower().replace("−", "-"))
    word = "".join(letter for letter in letters if not unicodedata.combining(letter)).removesuffix(".")
    return {"+1": "1", "1.0": "1", "0.0": "0", "-1.0": "-1"}.get(word, word)


_OPPOSITES = {plain(word): pair.split("/") for pair in reversed(_PAIRS.split()) for word in pair.split("/")}
_KNOWN = {word: word == plain(pair[0]) for word, pair in _OPPOSITES.items()}


def is_known(label: str) -> bool:
    return plain(label) in _KNOWN


def find_vocabulary(evidence: Sequence[tuple[str, bool]], stated: Sequence[str] | None) -> Vocabulary:
    """What the labels mean, given each with whether X has really won. Raise ValueError if that is ambiguous.

    The user may have `stated` the two words. A known word keeps its meaning however the file uses it, or a file with
    every label reversed would pass.
    """
    words = Counter(label for label, _ in evidence if label)
    common = ", ".join(repr(word) for word, _ in words.most_common(4))
    advice = "Give --labels WON NOT_WON" + ("" if common.isascii() else ", or if they look garbled, save it as UTF-8")
    if stated:
        vocabulary = Vocabulary(stated[0], stated[1], {})
        if words and all(vocabulary.meaning(word) is None for word in words):
            raise ValueError(f"its labels ({common}) are not those that were given. {advice}")
        return vocabulary
    unknown = [count for word, count in words.items() if not is_known(word)]
    if sum(unknown) > (1 - _MOSTLY) * words.total():
        if inferred := _infer(evidence, words):
            return inferred
        if sum(unknown) == words.total() or max(unknown) > 1:  # a word used once is a slip
            raise ValueError(f"cannot tell which of its labels ({common}) means that X has won. {advice}")
    used = [word for word, _ in words.most_common() if is_known(word)] or [LABELS[True]]
    by_meaning = {_KNOWN[plain(word)]: word for word in [*_OPPOSITES[plain(used[0])], *reversed(used)]}
    return Vocabulary(by_meaning[True], by_meaning[False], _KNOWN)


def _infer(evidence: Sequence[tuple[str, bool]], words: Counter[str]) -> Vocabulary | None:
    """The two commonest words, if each nearly always goes with one result, and has no known meaning against that.

    A word with no ASCII character is never learned, since it may be a known one that was saved in another encoding.
    """
    uses = Counter(evidence)
    by_meaning = {
        won: word
        for word, count in words.most_common(2)
        for won in (True, False)
        if count >= _FEWEST_TO_LEARN_FROM and uses[word, won] >= _MOSTLY * count and re.search("[!-~]", word)
    }
    if len(by_meaning) < 2 or sum(words[word] for word in by_meaning.values()) < _MOSTLY * words.total():
        return None
    if any(_KNOWN.get(plain(word), won) != won and not word.isdigit() for won, word in by_meaning.items()):
        return None
    return Vocabulary(by_meaning[True], by_meaning[False], _KNOWN, is_inferred=True)


@dataclass(frozen=True)
class EndgameColumns:
    separator: str
    marks: Marks
    width: int
    cells: tuple[int, ...]
    """The column of each cell."""
    label: int

    def read(self, line: str) -> tuple[Board, str]:
        """The board and the label. Raise ValueError, with the cause, if the line holds no such thing."""
        fields = split(line, self.separator)
        if self.separator == "\t" and "" in self.marks:  # blank cells at the end of a line went with its white space
            padding = [""] * (self.width - len(fields))
            fields = padding + fields if self.label > min(self.cells) else fields + padding
        if len(fields) <= max(self.label, *self.cells) or any(fields[self.width :]):
            raise ValueError(f"it has {len(fields)} field{'s' * (len(fields) != 1)}, and the others {self.width}")
        for cell, column in enumerate(self.cells):
            if fields[column] not in self.marks:
                raise ValueError(f"cell {cell} is {fields[column]!r}, which is not a mark")
        return tuple(self.marks[fields[column]] for column in self.cells), fields[self.label]


def named_marks(words: Sequence[str]) -> Marks:
    return dict(zip((word.strip().lower() for word in words), (X, O, EMPTY), strict=True))


def is_row(line: str, marks: Marks) -> bool:
    """Does it look like a row, even a damaged one?"""
    fields = re.split(r"[\s,;|]+", re.sub("[\"'“”‘’]|b'(?=.')", "", line.lower()))
    return sum(field in marks for field in fields if field) >= 5


def has_numbered_cells(line: str) -> bool:
    fields = re.split(r"[\s,;|]+", line.replace('"', ""))
    return CELLS <= sum(_NUMBER.fullmatch(field) is not None for field in fields) <= len(fields) <= CELLS + 2


def find_columns(lines: Sequence[Line], headings: Headings, marks: Marks) -> EndgameColumns:
    """Work it out from the first rows. Raise ValueError, with the cause, if that would be a guess."""
    separator = find_separator(lines[:200], lambda fields: sum(field in marks for field in fields if field))
    rows = [split(line, separator) for _, line in lines]
    widths = Counter(map(len, rows))
    width = max(widths, key=lambda width: (width > CELLS, widths[width]))
    columns = [Counter(column) for column in zip(*(row for row in rows if len(row) == width), strict=True)]
    cells, marks = _cell_columns(columns, marks)
    label = _label_column(columns, cells)
    order = _cell_order(headings, separator)
    return EndgameColumns(separator, marks, width, tuple(cells[order.index(cell)] for cell in range(CELLS)), label)


def _cell_columns(columns: list[Counter[str]], marks: Marks) -> tuple[list[int], Marks]:
    # Where blanks are written b, an empty field is a lost value and not a blank.
    blanks = Counter({word: sum(column[word] for column in columns) for word in marks if word and marks[word] == EMPTY})
    filled = [column for column in columns if set(column) != {""}]
    if blanks.total() > sum(column[""] for column in filled):
        marks = {word: mark for word, mark in marks.items() if word}
    cells = [
        index
        for index, column in enumerate(columns)
        if 2 * sum(column[word] for word in marks) >= column.total() and (set(column) != {""} or len(filled) <= CELLS)
    ]
    if len(cells) > CELLS:  # a label such as 0 or - looks like a mark, but its column lacks the third
        cells = [index for index in cells if len({marks[word] for word in columns[index] if word in marks}) == 3]
    if len(cells) != CELLS:
        raise ValueError("cannot find exactly nine columns of marks in it")
    return cells, marks


def _label_column(columns: list[Counter[str]], cells: list[int]) -> int:
    def is_two_valued(column: Counter[str]) -> bool:
        return sum(count for _, count in column.most_common(2)) >= _MOSTLY * column.total()

    def has_known_words(column: Counter[str]) -> bool:
        return 2 * sum(count for word, count in column.items() if is_known(word)) > column.total()

    choices = [index for index, column in enumerate(columns) if index not in cells and set(column) != {""}]
    for test in is_two_valued, has_known_words:
        choices = [index for index in choices if test(columns[index])] or choices
    if not choices:
        raise ValueError("it has nine cells but no label")
    if len(choices) > 1:
        numbers = " or ".join(str(index + 1) for index in choices)
        raise ValueError(f"the label could be column {numbers}. Remove the ones that are not")
    return choices[0]


def _cell_order(headings: Headings, separator: str) -> list[int]:
    """The cell in each column of marks: as the names say, if they name all nine, else row by row."""
    texts = [text for _, text in headings.lines]
    attributes = [found[1] for text in texts if (found := re.match(r"@attribute\s+('.*?'|\S+)", text.lower()))]
    for names in attributes, *(split(text, separator) for text in reversed(texts)):
        places = [cell for cell in map(_named_cell, names) if cell is not None]
        numbers = [int(found[1]) for name in names if (found := re.fullmatch(r"\D*(\d)\W*", name))]
        for order in places, numbers, [number - 1 for number in numbers]:
            if sorted(order) == list(range(CELLS)):
                return order
    return list(range(CELLS))


def _named_cell(name: str) -> int | None:
    """The cell called `TL` or `top-left-square`, and so on."""
    letters = re.sub(r"[\W_]|square|cell", "", name)
    for cell in range(CELLS):
        if re.fullmatch(f"({_ROW_WORDS[cell // 3]})({_COLUMN_WORDS[cell % 3]})", letters):
            return cell
    return None
