"""The board axis: how a position is laid out in the user's own kind of object."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from typing import Any

from harness.user_scripts.conventions.options import NUMBERED, Form
from harness.user_scripts.execution.stubs import Stub, Widget

_LARGEST_SIDE = 30


@dataclass(frozen=True)
class Member:
    """A member of one of the file's enums, by name, since the class is new at every load."""

    kind: str
    name: str

    def __repr__(self) -> str:
        return f"{self.kind}.{self.name}"


def portable(value: Any) -> Any:
    if isinstance(value, Enum):
        return Member(type(value).__name__, value.name)
    return value.item() if type(value).__module__ == "numpy" and value.ndim == 0 else value


def is_plain(value: object) -> bool:
    return value is None or isinstance(value, str | int | float | Member)


@dataclass(frozen=True)
class Holders:
    """Cells that are objects of one of the file's classes, with the mark in one field."""

    kind: str
    field: str
    others: tuple[tuple[tuple[str, Any], ...], ...]
    """The plain fields of each."""


@dataclass(frozen=True, kw_only=True)
class BoardLayout:
    """An empty board as a run of leaves, the leaf that each cell is, and the containers around them."""

    rows: int
    cols: int
    leaves: tuple[Any, ...]
    places: tuple[int, ...]
    outer: str = "list"
    """`list`, `tuple`, `str`, `dict` or `numpy`."""
    inner: str | None = None
    """The same for a row, if the board is nested."""
    width: int = 0
    keys: tuple[Any, ...] = ()
    dtype: str | None = None
    widgets: bool = False
    sparse: bool = False
    """A dict with no key for a free cell."""
    holders: "Holders | None" = None

    @property
    def blank(self) -> Any:
        free = {self.leaves[place] for place in self.places}
        return free.pop() if len(free) == 1 else NUMBERED

    @property
    def is_text(self) -> bool:
        return "str" in (self.outer, self.inner)

    @property
    def form(self) -> Form:
        named = Form.STRING if self.is_text else {"numpy": Form.NUMPY, "dict": Form.DICT}.get(self.outer)
        return named or (Form.NESTED if self.inner else Form.PADDED if self.places[0] else Form.FLAT)

    def label(self, cell: int) -> Any:
        """The index or key under which a cell is found."""
        place = self.places[cell]
        return cell if self.inner else self.keys[place] if self.keys else place

    def coordinates(self, cell: int) -> tuple[Any, Any]:
        row, col = divmod(self.places[cell], self.width) if self.inner else divmod(cell, self.cols)
        if self.keys:
            key = self.keys[self.places[cell]] if not self.inner else (self.keys[row], col)
            return key if isinstance(key, tuple) and len(key) == 2 else (row, col)
        return row, col

    def with_blank(self, blank: object) -> "BoardLayout":
        leaves = list(self.leaves)
        for cell, place in enumerate(self.places):
            leaves[place] = blank if blank != NUMBERED else str(cell + 1) if self.is_text else cell + 1
        return replace(self, leaves=tuple(leaves), dtype=None)

    def packer(self) -> Callable[[list[Any]], Any]:
        """The function from leaves to the user's board."""
        pack, width = self._container(self.outer), self.width
        if self.inner:
            outer, row = pack, self._container(self.inner)
            pack = lambda leaves: outer([row(leaves[at : at + width]) for at in range(0, len(leaves), width)])  # noqa: E731
        return (lambda leaves: pack(list(map(Widget, leaves)))) if self.widgets else pack

    def _container(self, kind: str) -> Callable[[list[Any]], Any]:
        if kind == "numpy":
            import numpy

            return lambda items: numpy.array(items, dtype=self.dtype)
        if kind == "dict" and self.sparse:
            return lambda items: {key: it for key, it in zip(self.keys, items, strict=True) if it is not None}
        if kind == "dict":
            return lambda items: dict(zip(self.keys, items, strict=True))
        return "".join if kind == "str" else tuple if kind == "tuple" else list

    def __str__(self) -> str:
        if self.outer == "numpy":
            return "numpy array" if self.inner else "flat numpy array"
        if self.inner == "str":
            return f"{self.outer} of strings"
        words = {"str": "string", "dict": "dict"}.get(
            self.outer
        ) or f"{'nested' if self.inner else 'flat'} {self.outer}"
        unused = "" if not self.places[0] else " with a border" if self.inner else " with slot 0 unused"
        held = f" of {self.holders.kind}.{self.holders.field}" if self.holders else " of the marks" * self.sparse
        return words + " of buttons" * self.widgets + held + unused


def standard(form: Form, rows: int, cols: int, blank: object) -> list[BoardLayout]:
    """The usual layouts of a form, for code that declares no board."""
    cells = range(rows * cols)
    flat = BoardLayout(rows=rows, cols=cols, leaves=(None,) * len(cells), places=tuple(cells))
    nested = replace(flat, inner="list", width=cols)
    keyings = ([cell + 1 for cell in cells], [divmod(cell, cols) for cell in cells], [str(cell + 1) for cell in cells])
    is_letter = isinstance(blank, str) and (blank == NUMBERED or len(blank) == 1)
    shapes = {
        Form.NESTED: [nested],
        Form.FLAT: [flat],
        Form.PADDED: [replace(flat, leaves=("#",) * (len(cells) + 1), places=tuple(cell + 1 for cell in cells))],
        Form.DICT: [replace(flat, outer="dict", keys=tuple(keys)) for keys in keyings],
        Form.NUMPY: [replace(nested, outer="numpy"), replace(flat, outer="numpy")],
        Form.STRING: [replace(flat, outer="str"), replace(nested, inner="str")] * is_letter,
        Form.CELLS: [],
    }
    shapes[Form.DICT] += [replace(it, sparse=True) for it in shapes[Form.DICT] if blank is None]
    return [shape.with_blank(blank) for shape in shapes[form]]


def resized(layout: BoardLayout, rows: int, cols: int) -> BoardLayout | None:
    """The same kind of board at another size, if it is a plain one."""
    if (rows, cols) == (layout.rows, layout.cols):
        return layout
    if layout.keys or layout.holders or len(layout.leaves) != len(layout.places):
        return None
    cells = rows * cols
    grown = replace(layout, rows=rows, cols=cols, leaves=(None,) * cells, places=tuple(range(cells)), width=cols)
    return replace(grown.with_blank(layout.blank), dtype=layout.dtype)


def leaves_of(board: Any) -> list[Any]:
    """The leaves of a board of any layout, in order."""
    items = _items(board) or []
    rows = [_items(item) if not isinstance(item, str) or len(item) == len(items) else None for item in items]
    leaves = [leaf for row in rows for leaf in row or ()] if rows and all(rows) else items
    return [portable(leaf.text if isinstance(leaf, Stub) else leaf) for leaf in leaves]


def recognise(board: Any) -> list[BoardLayout]:
    """The ways to read an object as a board, if there are any. Its leaves may hold a game in progress."""
    if isinstance(board, range) and 9 <= len(board[:11]) <= 10:  # a list in the Python 2 that it was copied from
        board = list(board)
    items = _items(board)
    if not items or len(items) > _LARGEST_SIDE**2:
        return []
    leaves = leaves_of(board)
    nested = len(leaves) != len(items)
    if nested and len({len(row) for row in items}) > 1:
        return []
    if not all(map(is_plain, leaves)):
        return _held(leaves, len(leaves) // len(items) if nested else 0) if isinstance(board, list) else []
    if any(isinstance(leaf, str) and len(leaf) > 12 for leaf in leaves):
        return []
    outer, width = _kind(board), len(leaves) // len(items) if nested else 0
    inner = ("list" if outer == "numpy" else _kind(items[0])) if nested else None
    keys = tuple(board) if outer == "dict" else ()
    if inner == "dict" or not all(is_plain(key) or isinstance(key, tuple) for key in keys):
        return []
    dtype = None if outer != "numpy" else board.dtype.str
    widgets = isinstance((_items(items[0]) or items)[-1] if nested else items[-1], Stub)
    shape = BoardLayout(
        rows=0, cols=0, leaves=tuple(leaves), places=(), outer=outer, inner=inner, width=width, keys=keys
    )
    return [
        replace(shape, rows=rows, cols=cols, places=tuple(places), dtype=dtype, widgets=widgets)
        for rows, cols, places in _placings(leaves, width)
    ]


def _held(cells: list[Any], width: int) -> list[BoardLayout]:
    """The ways to read a list of like objects as a board: one for each field that they all start alike in."""
    kind = type(cells[0])
    if not all(type(it) is kind and hasattr(it, "__dict__") for it in cells) or "_foreign_" not in kind.__module__:
        return []
    plain = [{name: portable(it) for name, it in vars(cell).items() if is_plain(portable(it))} for cell in cells]
    others, layouts = tuple(tuple(it.items()) for it in plain), []
    for field, blank in plain[0].items():
        if all(field in it and it[field] == blank for it in plain):
            board = [[blank] * width] * (len(cells) // width) if width else [blank] * len(cells)
            layouts += [replace(it, holders=Holders(kind.__name__, field, others)) for it in recognise(board)]
    return layouts


def _placings(leaves: list[Any], width: int) -> Iterator[tuple[int, int, Sequence[int]]]:
    count = len(leaves)
    side = math.isqrt(count)
    if count > 10 and len(set(leaves)) > 1:  # a picture of the board, with its rulings
        for leaf, times in Counter(leaves).items():
            if times == 9:
                yield 3, 3, [place for place in range(count) if leaves[place] == leaf]
        digits = [place for place in range(count) if str(leaves[place]) in set("123456789")]
        if len(digits) == 9 == len({leaves[place] for place in digits}) and count > 16:
            yield 3, 3, digits
    if width:
        if min(width, count // width) >= 3 and max(width, count // width) <= _LARGEST_SIDE:
            yield count // width, width, range(count)
        for inner in [it for it in (3, 15, 19) if count == width * width and width - it in (1, 2)]:  # with a border
            yield inner, inner, [row * width + col for row in range(1, inner + 1) for col in range(1, inner + 1)]
    elif side >= 3 and side * side == count:
        yield side, side, range(count)
    elif count == 10:
        yield 3, 3, range(1, 10)
        yield 3, 3, range(9)


def _kind(container: Any) -> str:
    kinds = [kind.__name__ for kind in (list, tuple, str, dict) if isinstance(container, kind)]
    return kinds[0] if kinds else "numpy"


def _items(container: Any) -> list[Any] | None:
    if isinstance(container, list | tuple | str):
        return list(container)
    if isinstance(container, dict):
        return list(container.values())
    return container.tolist() if type(container).__name__ == "ndarray" and container.ndim else None


@dataclass(frozen=True)
class CellSet:
    """The cells of one player, where the code keeps no board."""

    rows: int
    cols: int
    style: str
    """`from 0`, `from 1`, `as pairs`, `as a magic square`, `as bits`, `as flags` or `as rows of flags`."""
    container: str = "list"
    """`list`, `set`, or `dict` for both players' lists under their marks."""

    def label(self, cell: int) -> Any:
        if self.style == "as a magic square":
            return (2, 7, 6, 9, 5, 1, 4, 3, 8)[cell]
        return divmod(cell, self.cols) if self.style == "as pairs" else cell + (self.style == "from 1")

    def coordinates(self, cell: int) -> tuple[int, int]:
        return divmod(cell, self.cols)

    def pack(self, cells: Sequence[int]) -> Any:
        if self.style == "as bits":
            return sum(1 << cell for cell in cells)
        if "flags" in self.style:
            flags = [int(cell in cells) for cell in range(self.rows * self.cols)]
            rows = [flags[at : at + self.cols] for at in range(0, len(flags), self.cols)]
            return rows if "rows" in self.style else flags
        return (set if self.container == "set" else list)(map(self.label, cells))

    def __str__(self) -> str:
        return f"cells of one player, {self.style}"


CELL_SETS = (
    *(CellSet(3, 3, style, kind) for kind in ("list", "set", "dict") for style in ("from 0", "from 1", "as pairs")),
    *(CellSet(3, 3, style) for style in ("as flags", "as rows of flags", "as bits", "as a magic square")),
)
