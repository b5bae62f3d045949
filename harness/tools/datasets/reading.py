"""Streaming a table of text, whatever its separator, and whatever stands above its first row."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from harness.system.text_input import MAX_LINE, as_text, content_lines
from harness.tools.datasets.problems import ProblemLog

Line = tuple[int, str]
SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars", " ": "spaces"}

_BLOCK_CHARACTERS = 1 << 20
# An empty row, a comment (ARFF's, or one that a spreadsheet quoted), Excel's first line, or a Markdown fence.
_NOT_A_ROW = re.compile(r"""[\s,;|"']*(?:$|[%#])|sep=.$|```\w*$""")
_QUOTES = re.compile("[\"'“”‘’]")
_QUOTED_FIELD = re.compile("""(?:b(?=')|=(?="))?["'“‘]+(.*?)["'”’]*""")  # b'x' is how pandas saves a loaded ARFF


@dataclass(frozen=True)
class Block:
    """A run of whole lines, in UTF-8 with LF, so that regular ones can be handled as an array."""

    name: str
    first_line: int
    data: bytes

    def lines(self) -> Iterator[Line]:
        """The lines that hold something, with their numbers in the file."""
        name = self.name if self.first_line == 1 else f"{self.name}, counting from line {self.first_line:,}"
        for number, line in content_lines(io.TextIOWrapper(io.BytesIO(self.data), encoding="utf-8"), name):
            if not _NOT_A_ROW.match(line):
                yield self.first_line + number - 1, line


def blocks(stream: io.BufferedReader, name: str) -> Iterator[Block]:
    text, first_line = as_text(stream), 1
    while piece := text.read(_BLOCK_CHARACTERS):
        data = (piece + text.readline(MAX_LINE + 1)).encode()
        yield Block(name, first_line, data)
        first_line += data.count(b"\n")


class Headings:
    """Tells the rows from the titles and column names above them, which may recur where files were joined."""

    def __init__(self, is_row: Callable[[str], bool], head: Iterable[Line]) -> None:
        self.lines: list[Line] = []
        for line in head:
            if is_row(line[1]):
                break
            self.lines.append(line)
        self._texts = {text for _, text in self.lines}

    def rows(self, lines: Iterable[Line]) -> Iterator[Line]:
        return (line for line in lines if line[1] not in self._texts)

    def note(self, log: ProblemLog) -> None:
        if len(self.lines) == 1:
            log.notes.append(f"Line {self.lines[0][0]} is a heading.")
        elif self.lines:
            log.notes.append(f"Lines {self.lines[0][0]} to {self.lines[-1][0]} are headings.")


def split(line: str, separator: str) -> list[str]:
    """The fields of a line, in lower case, without their quotes or the spaces around them."""
    line = line.lower()
    if separator == " ":
        line = " ".join(line.split())
    if not _QUOTES.search(line):
        return [field.strip() for field in line.split(separator)]
    fields = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    return [_unquoted(field.strip()) for field in fields]


def find_separator(head: Sequence[Line], score: Callable[[list[str]], int]) -> str:
    """The separator under which the fields of these lines score highest."""
    return max(SEPARATORS, key=lambda separator: sum(score(split(line, separator)) for _, line in head))


def _unquoted(field: str) -> str:
    quoted = _QUOTED_FIELD.fullmatch(field)
    return quoted[1].strip() if quoted else field
