"""The board axis: the forms in which programs hold a position, behind one interface."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from typing import TYPE_CHECKING, Any

from harness.user_scripts.conventions.options import NUMBERED, Form
from harness.user_scripts.execution.stubs import Stub, widget
from strategies import O, X

if TYPE_CHECKING:
    from harness.user_scripts.conventions.calls import Caller

Builder = Callable[[Sequence[int], int], Any]
"""From the moves so far, and the player who is asked about, to the user's own object."""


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
    return value.item() if type(value).__module__ == "numpy" and getattr(value, "ndim", 1) == 0 else value


def plain_value(value: Any) -> Any:
    """The same, and for a variable of a window, such as a `StringVar`, what it holds."""
    return portable(value.settings.get("text", value) if isinstance(value, Stub) and "Var" in value.dotted else value)


def is_plain(value: object) -> bool:
    return value is None or isinstance(value, str | int | float | Member)


@dataclass(frozen=True, kw_only=True)
class BoardForm(ABC):
    rows: int
    cols: int

    @abstractmethod
    def builder(self, caller: "Caller") -> Builder: ...

    @abstractmethod
    def label(self, cell: int) -> Any:
        """The index or key under which a cell is found."""

    def coordinates(self, cell: int) -> tuple[Any, Any]:
        return divmod(cell, self.cols)

    def key(self, cell: int) -> Any:
        """What the program itself would call a cell."""
        return self.label(cell)

    def contents(self, board: Any) -> list[Any]:
        """What each cell of the user's object holds; empty if that cannot be told."""
        return []

    def taken(self, board: Any) -> set[int] | None:
        """The cells of the user's object that are not blank; None if that cannot be told."""
        return None

    def resized(self, rows: int, cols: int) -> "BoardForm | None":
        """The same form at another size, if it has one."""
        return self if (rows, cols) == (self.rows, self.cols) else None

    @property
    def blank(self) -> Any:
        return None


@dataclass(frozen=True)
class Holders:
    """Cells that are objects of one of the file's classes, with the mark in one field."""

    kind: str
    field: str
    others: tuple[tuple[tuple[str, Any], ...], ...]
    """The plain fields of each."""


@dataclass(frozen=True, kw_only=True)
class Grid(BoardForm):
    """An empty board as a run of leaves, the leaf that each cell is, and the containers around them."""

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
    holders: Holders | None = None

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
        place = self.places[cell]
        return cell if self.inner else self.keys[place] if self.keys else place

    def coordinates(self, cell: int) -> tuple[Any, Any]:
        row, col = divmod(self.places[cell], self.width) if self.inner else divmod(cell, self.cols)
        key = None if not self.keys else (self.keys[row], col) if self.inner else self.label(cell)
        return key if isinstance(key, tuple) and len(key) == 2 else (row, col)

    def key(self, cell: int) -> Any:
        return self.coordinates(cell) if self.inner else self.label(cell)

    def contents(self, board: Any) -> list[Any]:
        leaves = [portable(board.get(key)) for key in self.keys] if self.sparse else leaves_of(board)
        leaves = [portable(getattr(leaf, self.holders.field)) for leaf in leaves] if self.holders else leaves
        return [leaves[place] for place in self.places] if len(leaves) == len(self.leaves) else []

    def taken(self, board: Any) -> set[int] | None:
        cells = self.contents(board)
        return {cell for cell, held in enumerate(cells) if held != self.leaves[self.places[cell]]} if cells else None

    def with_blank(self, blank: object) -> "Grid":
        leaves = list(self.leaves)
        for cell, place in enumerate(self.places):
            leaves[place] = blank if blank != NUMBERED else str(cell + 1) if self.is_text else cell + 1
        return replace(self, leaves=tuple(leaves), dtype=None)

    def square(self, side: int, margin: int) -> "Grid":
        """The board that is only a square of a nested array, so many cells from its top and its left."""
        indices = range(margin, margin + side)
        places = tuple(row * self.width + col for row in indices for col in indices)
        return replace(self, rows=side, cols=side, places=places)

    def resized(self, rows: int, cols: int) -> "Grid | None":
        if (rows, cols) == (self.rows, self.cols):
            return self
        if self.keys or self.holders or len(self.leaves) != len(self.places):
            return None
        cells = rows * cols
        grown = replace(self, rows=rows, cols=cols, leaves=(None,) * cells, places=tuple(range(cells)), width=cols)
        return replace(grown.with_blank(self.blank), dtype=self.dtype)

    def builder(self, caller: "Caller") -> Builder:
        empty, places, width = list(map(caller.constant, self.leaves)), self.places, self.width
        outer, row = self._container(self.outer), self._container(self.inner or "")

        def build(moves: Sequence[int], player: int) -> Any:
            leaves, mark, other = empty.copy(), caller.marks[X], caller.marks[O]
            for cell in moves:
                leaves[places[cell]] = mark
                mark, other = other, mark
            if self.widgets or self.holders:
                leaves = [self._wrapped(caller, place, leaf) for place, leaf in enumerate(leaves)]
            return outer(
                [row(leaves[at : at + width]) for at in range(0, len(leaves), width)] if self.inner else leaves
            )

        return build

    def _wrapped(self, caller: "Caller", place: int, leaf: Any) -> Any:
        if not self.holders:
            return widget(leaf)
        cell = object.__new__(caller.program.names[self.holders.kind])
        vars(cell).update({name: caller.constant(value) for name, value in self.holders.others[place]})
        vars(cell)[self.holders.field] = leaf
        return cell

    def _container(self, kind: str) -> Callable[[list[Any]], Any]:
        if kind == "numpy":
            import numpy

            return lambda items: numpy.array(items, dtype=self.dtype)
        if kind == "dict" and self.sparse:
            return lambda items: {key: item for key, item in zip(self.keys, items, strict=True) if item is not None}
        if kind == "dict":
            return lambda items: dict(zip(self.keys, items, strict=True))
        return "".join if kind == "str" else tuple if kind == "tuple" else list

    def __str__(self) -> str:
        kind = {"str": "string", "numpy": "numpy array"}.get(self.outer, self.outer)
        nesting = "" if self.outer in ("str", "dict") or self.inner == "str" else "nested " if self.inner else "flat "
        held = (
            f" of {self.holders.kind}.{self.holders.field}" if self.holders else " of strings" * (self.inner == "str")
        )
        held += " of buttons" if self.widgets else " of the taken cells" if self.sparse else ""
        spare = " with slot 0 unused" if self.form is Form.PADDED else " with room to spare"
        return f"kept in a {nesting}{kind}{held}{spare if len(self.leaves) > len(self.places) else ''}"


@dataclass(frozen=True, kw_only=True)
class CellSet(BoardForm):
    """The cells of one player, where the code keeps no board."""

    labels: tuple[Any, ...]
    container: str
    """`list`, `list of lists`, `set`, `bits`, `flags` or `rows of flags` for one player's cells. For both players',
    `dict` for a list under each mark, or `planes` or `pairs of flags` for a numpy array."""

    def label(self, cell: int) -> Any:
        return self.labels[cell]

    def builder(self, caller: "Caller") -> Builder:
        if self.container == "dict":
            return lambda moves, _: {caller.marks[X]: self.pack(moves[0::2]), caller.marks[O]: self.pack(moves[1::2])}
        if self.container in ("planes", "pairs of flags"):
            return lambda moves, _: self._planes(moves)
        return lambda moves, player: self.pack(moves[player == O :: 2])

    def _planes(self, moves: Sequence[int]) -> Any:
        import numpy

        planes = [replace(self, container="rows of flags").pack(moves[first::2]) for first in (0, 1)]
        return numpy.stack(planes, axis=0 if self.container == "planes" else -1)

    def pack(self, cells: Sequence[int]) -> Any:
        if self.container == "bits":
            return sum(1 << cell for cell in cells)
        if "flags" in self.container:
            flags = [int(cell in cells) for cell in range(self.rows * self.cols)]
            rows = [flags[at : at + self.cols] for at in range(0, len(flags), self.cols)]
            return rows if "rows" in self.container else flags
        if self.container == "list of lists":
            return [list(self.label(cell)) for cell in cells]
        return (set if self.container == "set" else list)(map(self.label, cells))

    def __str__(self) -> str:
        if self.container.startswith(("list", "set", "dict")):
            return f"kept as a {self.container} of each player's cells, from {self.labels[0]!r} to {self.labels[-1]!r}"
        return f"kept as {self.container} that show each player's cells"


def leaves_of(board: Any) -> list[Any]:
    """The leaves of a board of any layout, in order."""
    items = items_of(board)
    rows = [items_of(item) if not isinstance(item, str) or len(item) == len(items) else [] for item in items]
    leaves = [leaf for row in rows for leaf in row] if rows and all(rows) else items
    return [portable(leaf["text"] if isinstance(leaf, Stub) else leaf) for leaf in leaves]


def items_of(container: Any) -> list[Any]:
    if isinstance(container, list | tuple | str):
        return list(container)
    if isinstance(container, dict):
        return list(container.values())
    return container.tolist() if type(container).__name__ == "ndarray" and container.ndim else []
