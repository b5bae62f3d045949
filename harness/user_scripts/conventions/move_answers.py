"""The move-result axis: where in its answer a selector puts its move, and how it numbers the cells."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise
from typing import Any

from harness.user_scripts.conventions.boards import BoardForm, is_plain, portable
from harness.user_scripts.conventions.calls import Caller, Place, attributes
from harness.user_scripts.conventions.observe import Both, Outcome, Source, places_of
from harness.user_scripts.conventions.options import Numbering
from harness.user_scripts.execution.step_limit import Needed
from harness.user_scripts.execution.stubs import Stub

Part = int | str | tuple[Any, Any] | None
"""The whole answer, one item or field of it, or two that make a pair."""

_PAIRS = {
    Numbering.ROW_COL: (0, False),
    Numbering.COL_ROW: (0, True),
    Numbering.ROW_COL_1: (1, False),
    Numbering.COL_ROW_1: (1, True),
}
_NUMBERINGS = {
    Numbering.FROM_0: "an index from 0",
    Numbering.FROM_1: "an index from 1",
    Numbering.KEY: "a key",
    Numbering.ROW_COL: "(row, col)",
    Numbering.COL_ROW: "(col, row)",
    Numbering.ROW_COL_1: "(row, col) from 1",
    Numbering.COL_ROW_1: "(col, row) from 1",
    Numbering.BOARD: "the new board",
}


@dataclass(frozen=True)
class Decoder:
    source: Source
    part: Part
    numbering: Numbering
    field: str | None = None
    """Where that part is an object, such as the next node of a search, its attribute that holds the move."""

    def cell(self, answer: Any, form: BoardForm, moves: Sequence[int], marks: tuple[Any, Any]) -> int | None:
        """The cell that an answer names, free or not; None if it names none."""
        try:
            value = _take(_take(answer, self.part), self.field)
            if self.numbering is Numbering.BOARD:
                return _added(value if self == IN_PLACE else form.contents(value), moves, marks)
            return _numbered(value, self.numbering, form)
        except (TypeError, ValueError, LookupError, AttributeError, OverflowError, Needed):
            return None

    def cell_names(self, form: BoardForm) -> tuple[str, ...]:
        """What its answers call each cell."""
        cells = range(form.rows * form.cols)
        if self.numbering in _PAIRS:
            base, swapped = _PAIRS[self.numbering]
            return tuple(
                str((cell // form.cols + base, cell % form.cols + base)[:: -1 if swapped else 1]) for cell in cells
            )
        numbers = {Numbering.FROM_0: cells, Numbering.FROM_1: range(1, len(cells) + 1)}
        return tuple(map(str, numbers.get(self.numbering) or map(form.key, cells)))

    def __str__(self) -> str:
        if self == IN_PLACE:
            return "makes its move on the board"
        parts = [part for part in (self.part if isinstance(self.part, tuple) else (self.part,)) if part is not None]
        where = "".join(f"[{part!r}]" for part in parts) + (f".{self.field}" if self.field else "")
        move = f"its move as {_NUMBERINGS[self.numbering]}" + (f", at {where}" if where else "")
        names = " and ".join(f"`{place[-1]}`" for place in places_of([self.source]) if isinstance(place, tuple))
        return f"sets {names} to {move}" if names else f"returns {move}"


def decoders(source: Source, answer: Any) -> Iterator[Decoder]:
    """Every way in which an answer like this one might hold a move."""
    keys = _keys(answer)
    pairs = list(pairwise(keys)) if len(keys) > 2 or not isinstance(answer, list | tuple) else []
    objects = [key for key in keys if hasattr(_take(answer, key), "__dict__")]
    fields = [(key, field) for key in objects for field in _keys(_take(answer, key))]
    for part, field in [*((part, None) for part in (None, *keys, *pairs)), *fields]:
        yield from (Decoder(source, part, way, field) for way in sorted(Numbering, key=Numbering.KEY.__eq__))


def _keys(answer: Any) -> list[Any]:
    if isinstance(answer, list | tuple) and len(answer) <= 4:
        return list(range(len(answer)))
    if isinstance(answer, dict):
        return list(filter(is_plain, answer))[:4]
    return [] if is_plain(portable(answer)) or isinstance(answer, Stub) else list(attributes(answer))[:6]


def split_decoders(variables: list[Place]) -> Iterator[Decoder]:
    """Every way in which two variables might hold a row and a column."""
    for first, second in combinations(variables, 2):
        yield from (Decoder(Both(first, second), None, numbering) for numbering in _PAIRS)


def _take(answer: Any, part: Part) -> Any:
    if isinstance(part, tuple):
        return _take(answer, part[0]), _take(answer, part[1])
    if part is None:
        return answer
    return answer[part] if isinstance(answer, list | tuple | dict) else getattr(answer, str(part))  # type: ignore[index]


def _numbered(value: Any, numbering: Numbering, form: BoardForm) -> int | None:
    cells = range(form.rows * form.cols)
    if numbering is Numbering.KEY:
        return [form.key(cell) for cell in cells].index(portable(value)) if not isinstance(value, bool | Stub) else None
    if numbering in _PAIRS:
        if not isinstance(value, list | tuple | str) and type(value).__name__ != "ndarray":
            return None  # to iterate over anything else could run the user's code
        base, swapped = _PAIRS[numbering]
        first, second = (_whole(number) - base for number in value)
        row, col = (second, first) if swapped else (first, second)
        return row * form.cols + col if 0 <= row < form.rows and 0 <= col < form.cols else None
    cell = _whole(value) - (numbering is Numbering.FROM_1)
    return cell if cell in cells else None


def _whole(value: Any) -> int:
    value = portable(value)
    if isinstance(value, bool | Stub) or (isinstance(value, float) and not value.is_integer()):
        raise ValueError(value)
    return int(value)


def _added(cells: list[Any], moves: Sequence[int], marks: tuple[Any, Any]) -> int | None:
    """The one cell that has changed, if it now holds the mark of the player to move."""
    before = {cell: marks[turn % 2] for turn, cell in enumerate(moves)}
    changed = [
        cell for cell, held in enumerate(cells) if (held in marks or cell in before) and held != before.get(cell)
    ]
    return changed[0] if len(changed) == 1 and cells[changed[0]] == marks[len(moves) % 2] else None


IN_PLACE = Decoder(("board",), None, Numbering.BOARD)


def answer(caller: Caller, outcome: Outcome, decoder: Decoder) -> Any:
    """Where the move should be."""
    return caller.call.form.contents(caller.held_board()) if decoder == IN_PLACE else outcome[decoder.source]
