"""Sentences and tables as text that fits the terminal."""

import os
import re
import textwrap
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePath
from typing import Any

from rich.console import Console
from rich.text import Text

from harness.report.content.board_text import with_boards_drawn
from harness.report.content.numbers import shorten
from harness.report.content.parts import Conclusion
from harness.report.content.table import Cell, Column, Name, Table, Value
from harness.results import Row
from harness.system.console import out, printable

WIDEST_PROSE = 110
STYLES = {
    **dict.fromkeys(("correct", "good"), "green"),
    **dict.fromkeys(("wrong", "crashed", "timeout", "bad"), "red"),
    **dict.fromkeys(("unsupported", "caveat"), "yellow"),
    "best": "bold green",
    "muted": "dim",
    "": "",
}
"""For each verdict, and each tone of a cell or a conclusion."""
_NAME_WIDTH = 30
_LONGEST_PATH = 30


def prose_width(console: Console = out) -> int:
    return min(console.width, WIDEST_PROSE)


def print_blocks(blocks: Iterable[Text], console: Console = out) -> None:
    console.print(Text("\n\n").join(filter(None, blocks)), end="\n\n")


def near_paths(text: str) -> str:
    """Paths below the working directory, made relative to it."""
    with suppress(OSError):  # it may have been deleted
        if len(here := os.path.join(os.getcwd(), "")) > len(os.path.abspath(os.sep)):
            return re.sub(rf"(?<![^\s(]){re.escape(here)}", "", text)
    return text


def short_paths(text: str, rows: Iterable[Row]) -> str:
    """A long path to a user's file keeps its last folder and its name, except in a command or code to copy."""
    lines = text.split("\n")
    for source in {row.source for row in rows if row.source and len(near_paths(row.source)) > _LONGEST_PATH}:
        if len(parts := PurePath(source).parts) > 3:
            short = os.path.join("...", *parts[-2:])
            lines = [each if re.match(" |.*mnk-harness ", each) else each.replace(source, short) for each in lines]
    return "\n".join(lines)


def paragraph(text: str, width: int, first: str = "", rest: str = "") -> str:
    """Wrapped at spaces only, so that a path can still be clicked. Indented lines are code, and stay as they are."""
    lines: list[str] = []
    wrapper = textwrap.TextWrapper(width, subsequent_indent=rest, break_long_words=False, break_on_hyphens=False)
    for line in printable(with_boards_drawn(near_paths(text))).split("\n"):
        wrapper.initial_indent = rest if lines else first
        is_code = line.startswith(" ") or not line
        lines += [(wrapper.initial_indent + line).rstrip()] if is_code else wrapper.wrap(line)
    return "\n".join(lines)


def said(conclusions: Iterable[Conclusion], width: int, rows: Sequence[Row] = (), listed: bool = False) -> Text:
    """The paths of `rows` are shortened. If they are `listed`, the first is a heading and the rest have bullets."""
    lines = []
    for index, each in enumerate(conclusions):
        indents = ("- ", "  ") if listed and index and each.tone != "caveat" else ()
        style = f"bold {STYLES[each.tone]}" if listed and not index else STYLES[each.tone]
        lines.append(Text(paragraph(short_paths(each.text, rows), width, *indents), style))
    return Text("\n").join(lines)


def one_line(text: str, width: int) -> str:
    return shorten(printable(text).replace("\n", "\\n"), width)


def fits(text: Text, width: int) -> bool:
    return all(line.cell_len <= width for line in text.split())


def titled(table: Table, width: int) -> Text:
    """If it is too wide, it is cut down to its main columns, and then to their values."""
    main = table.without_minor_columns()
    bare = replace(main, rows=[[_without_interval(cell) for cell in row] for row in main.rows])
    body = next((text for text in map(draw, (table, main)) if fits(text, width)), None) or draw(bare)
    blocks = Text(paragraph(table.title, width), "bold"), body, Text(paragraph(table.caption, width), "dim")
    return Text("\n").join(filter(None, blocks))


def _without_interval(cell: Cell) -> Cell:
    if not isinstance(cell, Value):
        return cell
    kept = (part for part in cell.note.split(", ") if "–" not in part and " to " not in part)
    return replace(cell, note=", ".join(kept))


def draw(table: Table) -> Text:
    columns = [_column(each, [row[index] for row in table.rows]) for index, each in enumerate(table.columns)]
    lines = [Text("  ").join(cells) for cells in zip(*columns, strict=True)]
    for line in lines:
        line.rstrip()
    return Text("\n").join(lines)


def _column(column: Column[Any], cells: Sequence[Cell]) -> list[Text]:
    """Its title and its cells, all of one width. The notes stand in line after the values, and the title over those."""
    notes = [printable(f" {cell.note}") if isinstance(cell, Value) and cell.note else "" for cell in cells]
    room, title = max(map(len, notes), default=0), printable(column.title)
    texts = [Text.assemble(_cell(cell), (note.ljust(room), "dim")) for cell, note in zip(cells, notes, strict=True)]
    width = max([len(title), *(text.cell_len for text in texts)])
    texts.insert(0, Text((title + " " * room)[:width], "dim"))
    for text in texts:
        text.align("left" if column.left_aligned else "right", width)
    return texts


def _cell(cell: Cell) -> Text:
    if isinstance(cell, Name):
        name = Text(one_line(cell.text, _NAME_WIDTH) + " *" * cell.look.mine, "bold cyan" if cell.look.mine else "")
        return Text.assemble(name, (printable(f" ({cell.note})") if cell.note else "", "dim"))
    return Text(printable(cell.text), STYLES[cell.tone]) if isinstance(cell, Value) else Text(printable(cell))
