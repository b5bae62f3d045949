"""Tables with no markup in them. Each format has a `draw` for any table."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic, Literal, TypeVar

from harness.report.content.palette import ALWAYS_IN_VIEW, Look

T = TypeVar("T")


@dataclass(frozen=True)
class Name:
    """A strategy, in a table or a chart."""

    text: str
    look: Look
    about: str = ""
    link: str = ""
    """The anchor of its description on the page."""
    note: str = ""


@dataclass(frozen=True)
class Value:
    text: str
    note: str = ""
    tone: str = ""
    """A verdict, `best` or `muted`."""
    bar: float | None = None
    """The length of a bar beside it, from 0 to 1."""
    shade: int = 0
    """From 0 to 4: the darker, the further behind the best."""
    link: str = ""


Cell = str | Name | Value


@dataclass(frozen=True)
class Column(Generic[T]):
    title: str
    cell: Callable[[T], Cell | None]
    """What it shows of the item that a row is about, if anything."""
    holds: Literal["numbers", "ranks", "words", "prose"] = "numbers"
    note: str = ""
    minor: bool = False
    """It is left out where there is no room."""
    missing: str = ""
    """Why a cell of it is empty."""

    @property
    def left_aligned(self) -> bool:
        return self.holds in ("words", "prose")


@dataclass(frozen=True)
class Table:
    columns: Sequence[Column[Any]]
    rows: Sequence[Sequence[Cell]]
    title: str = ""
    caption: str = ""
    anchor: str = ""

    def __bool__(self) -> bool:
        return bool(self.rows)

    def always_in_view(self) -> list[int]:
        """The indices of the rows that are the last to be left out: the best, the project's main ones, the user's."""
        names = [(index, cell) for index, row in enumerate(self.rows) for cell in row if isinstance(cell, Name)]
        main = [index for index, name in names if name.text in ALWAYS_IN_VIEW]
        return [0, *main, *(index for index, name in names if name.look.mine)]

    def shortened(self, most: int) -> "Table":
        """With at most so many rows, and a caption that counts the rest."""
        if len(self.rows) <= most:
            return self
        kept = [*dict.fromkeys([*self.always_in_view(), *range(most)])][:most]
        caption = f"And {len(self.rows) - most:,} more. {self.caption}".strip()
        return replace(self, rows=[self.rows[index] for index in sorted(kept)], caption=caption)

    def without_minor_columns(self) -> "Table":
        kept = [index for index, column in enumerate(self.columns) if not column.minor]
        rows = [[row[index] for index in kept] for row in self.rows]
        return replace(self, columns=[self.columns[index] for index in kept], rows=rows)


def tabulate(
    items: Sequence[T], columns: Iterable[Column[T]], title: str = "", caption: str = "", anchor: str = ""
) -> Table:
    """A row for each item. A column that would be empty is left out, and any other empty cell gives the reason."""
    kept, filled = [], []
    for column in columns:
        if any(cells := [column.cell(item) for item in items]):
            kept.append(column)
            filled.append([cell or Value(column.missing, tone="muted") for cell in cells])
    return Table(kept, list(zip(*filled, strict=True)), title, caption, anchor)


def annotated(item: Column[Any] | Cell) -> str:
    """With its note in brackets, for a format that has one line for both."""
    if isinstance(item, str):
        return item
    text = item.title if isinstance(item, Column) else item.text
    return f"{text} ({item.note})" if text and item.note else text or item.note
