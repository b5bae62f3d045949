"""Finding a program's boards, with their blanks and marks, among what its functions were given."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from harness.user_scripts.conventions.boards import Grid
from harness.user_scripts.conventions.options import NUMBERED
from harness.user_scripts.conventions.recognition import placings
from harness.user_scripts.execution.stubs import Stub
from harness.user_scripts.inference.recording import RealCall


@dataclass(frozen=True)
class RealBoard:
    grid: Grid
    marks: tuple[Any, Any]
    """In the order in which they first appeared."""

    def position(self, shape: Grid | None) -> dict[int, Any] | None:
        """The mark in each taken cell, if the object is a board of this form."""
        if shape is None or _containers(shape) != _containers(self.grid):
            return None
        cells = ((cell, shape.leaves[place], self.grid.leaves[place]) for cell, place in enumerate(self.grid.places))
        taken = {cell: leaf for cell, leaf, blank in cells if leaf != blank}
        return taken if all(leaf in self.marks for leaf in taken.values()) else None


def boards_in(calls: Sequence[RealCall]) -> list[RealBoard]:
    """The objects that change as a board does: two marks take the place of the blanks."""
    series: dict[tuple[object, ...], list[Grid]] = defaultdict(list)
    for call in calls:
        for place, shape in call.shapes.items():
            series[_containers(shape), call.routine, place].append(shape)
    changing: dict[object, list[Grid]] = defaultdict(list)
    for (containers, *_), shapes in series.items():
        changing[containers] += shapes if len({shape.leaves for shape in shapes}) > 1 else []
    return [board for shapes in changing.values() if shapes and (board := _board(shapes))]


def _board(shapes: list[Grid]) -> RealBoard | None:
    columns = [Counter(leaves) for leaves in zip(*(shape.leaves for shape in shapes), strict=True)]
    cells = [place for place, column in enumerate(columns) if len(column) > 1]
    blank, most = max(
        (Counter(shape.leaves[place] for place in cells).most_common(1)[0] for shape in shapes),
        key=lambda pair: pair[1],
    )
    is_uniform = most > len(cells) / 2 + 1
    spread = Counter(leaf for place in cells for leaf in columns[place] if not (is_uniform and leaf == blank))
    marks = [leaf for leaf, places in spread.most_common(2) if places > 1 or is_uniform]
    own = [next((leaf for leaf in column if leaf not in marks), Stub) for column in columns]
    leaves = [blank if is_uniform and (place in cells or leaf is Stub) else leaf for place, leaf in enumerate(own)]
    if (
        len(marks) < 2 or Stub in leaves or any(mark in tuple("3456789") for mark in marks)
    ):  # a key of ours, taken for a mark
        return None
    starts = (shape.leaves for shape in shapes if shape.leaves.count(marks[0]) != shape.leaves.count(marks[1]))
    marks.sort(key=next(starts, ()).count, reverse=True)
    empty = replace(shapes[0], leaves=tuple(leaves))
    grids = [grid for grid in placings(empty) if set(cells) <= set(grid.places)]
    # In a drawing whose blanks look like its padding, only the moves show where the cells are.
    if len(cells) == 9 and all(is_uniform and grid.blank == NUMBERED for grid in grids):
        grids = [replace(empty, rows=3, cols=3, places=tuple(cells))]
    return RealBoard(min(grids, key=lambda grid: len(grid.places)), (marks[0], marks[1])) if grids else None


def _containers(shape: Grid) -> tuple[object, ...]:
    return shape.outer, shape.inner, shape.width, shape.keys, shape.widgets, len(shape.leaves)
