"""Watching a few random games of a program, to note what its functions are given, and which of that is a board."""

import inspect
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, replace
from functools import wraps
from typing import Any

from harness.user_scripts.console import Controls
from harness.user_scripts.conventions.boards import Grid, is_plain, plain_value
from harness.user_scripts.conventions.calls import Absent, Global, Instance, Literal, Place, is_own_object
from harness.user_scripts.conventions.observe import Channel
from harness.user_scripts.conventions.options import NUMBERED
from harness.user_scripts.conventions.recognition import placings, shape_of
from harness.user_scripts.conventions.win_answers import AnswerKind, answer_kind
from harness.user_scripts.execution.runner import Watcher, routine_name
from harness.user_scripts.execution.step_limit import Deadline, OutOfCpuTime
from harness.user_scripts.execution.stubs import Stub
from harness.user_scripts.execution.users import Keys, RandomUser
from harness.user_scripts.outline import Outline, Routine, like_named, variables

_RUNS, _MOST_MODES = 10, 16
_NEXT_CHOICE = {"1": "2", "2": "3", "easy": "hard", "e": "h"}
_TICKS = 120_000
_NODES = 100
"""After this many, a search is told its last result in place of going deeper. Any legal move lets the game go on."""
_CALLS_PER_ACTION = 4
_CALLS_PER_RUN = 24
_ENOUGH_CALLS = 600
_LONGEST_LITERAL = 400


@dataclass(eq=False)
class RealCall:
    routine: Routine
    run: int
    actions: int
    """How often the user had typed or clicked."""
    inputs: dict[Place, Any]
    """Its arguments and the variables that it reads, as `Call` would state them."""
    shapes: dict[tuple[Place, ...], Grid]
    """Those of them that may be boards, alone or as nine cells."""
    answer: AnswerKind | None = None


def record(outline: Outline, controls: Sequence[Controls], deadline: Deadline) -> list[RealCall]:
    """The calls of a few games, but for those inside a search."""
    calls: list[RealCall] = []
    ticks, modes = _TICKS, _modes(controls, bool(outline.searching))
    with suppress(OutOfCpuTime):
        for run in range(max(_RUNS, len(modes))):
            user = RandomUser(run, modes[run % len(modes)] if modes else None)
            recorder = _Recorder(outline, user, run, deadline, calls)
            recorder.play(seed=run)
            ticks -= recorder.ticks
            if not user.actions or (run + 1 >= len(modes) and (ticks < 0 or len(calls) > _ENOUGH_CALLS)):
                break
    return calls


def _modes(controls: Sequence[Controls], has_a_search: bool) -> list[Keys]:
    """The games that can be followed, and the next choice in each of their menus, where a slow search may be."""
    known = [(mode.setup, mode.cells) for mode in controls]
    further = [
        ((*setup[:at], _NEXT_CHOICE[answer.lower()], *setup[at + 1 :]), cells)
        for setup, cells in known
        for at, answer in enumerate(setup)
        if has_a_search and answer.lower() in _NEXT_CHOICE
    ]
    return list(dict.fromkeys(known + further))[:_MOST_MODES]


class _Recorder(Watcher):
    def __init__(self, outline: Outline, user: RandomUser, run: int, deadline: Deadline, calls: list[RealCall]) -> None:
        super().__init__(outline.program.filename, user)
        self._outline, self._run, self._deadline, self._calls = outline, run, deadline, calls
        self._routines = {routine.name: routine for routine in outline.routines}
        self._searching = False
        self._counts: Counter[object] = Counter()
        self._built: dict[int, tuple[object, Instance]] = {}

    def tick(self) -> None:
        super().tick()
        if not self.ticks % 64:
            self._deadline.check()

    def hook(self, function: Any) -> Callable[..., Any]:
        entered: list[int] = []
        results: list[Any] = []

        @wraps(function)
        def recorded(*args: Any, **options: Any) -> Any:
            self.tick()
            # A call of itself is a search, unless the player has acted since: a game may start the next.
            is_node, was_searching = self.user.actions in entered, self._searching
            if is_node and len(results) > _NODES:
                return copy(results[-1])
            self._searching |= is_node
            call = None if self._searching else self._note(function, args, options)
            entered.append(self.user.actions)
            try:
                result = function(*args, **options)
            finally:
                entered.pop()
                self._searching = was_searching
            if is_node:
                results.append(result)
            if call:
                call.answer = answer_kind(Channel.RESULT, result)
            return result

        return recorded

    def _note(self, function: Any, args: tuple[Any, ...], options: dict[str, Any]) -> RealCall | None:
        name, moment = function.__name__, (function, self.user.actions)
        self._counts.update((moment,))
        is_enough = self._counts[function] > _CALLS_PER_RUN or (
            self.user.actions and self._counts[moment] > _CALLS_PER_ACTION
        )
        if is_enough and name != "__init__":
            return None
        self._counts.update((function,))
        bound = inspect.signature(function).bind(*args, **options)
        bound.apply_defaults()
        values = list(bound.args)
        if name == "__init__":
            instance = Instance(type(args[0]).__name__, tuple(self._stated("", value) for value in values[1:]))
            self._built.setdefault(id(args[0]), (args[0], instance))
            return None
        method = (
            self._routines.get(f"{type(args[0]).__name__}.{name}") if args and "." in function.__qualname__ else None
        )
        routine = method or self._routines.get(routine_name(function))
        if routine is None:
            return None
        found = dict(self._inputs(function, routine, values[len(values) - routine.arity :]))
        boards: dict[tuple[Place, ...], Any] = {(place,): value for place, value in found.items()}
        boards |= {tuple(cells): [found[place] for place in cells] for cells in like_named(found)}
        shapes = {places: shape for places, value in boards.items() if (shape := shape_of(value))}
        inputs = {place: self._stated(routine.name_of(place), value) for place, value in found.items()}
        self._calls.append(RealCall(routine, self._run, self.user.actions, inputs, shapes))
        return self._calls[-1]

    def _inputs(self, function: Any, routine: Routine, arguments: list[Any]) -> Iterator[tuple[Place, Any]]:
        reads, names = self._outline.reads(routine), self.program.names.new_child()
        for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
            with suppress(ValueError):  # not yet assigned
                names.maps[0][name] = cell.cell_contents
        roots: list[tuple[int | str, Any]] = [
            *enumerate(arguments),
            *((name, names[name]) for name in sorted(reads) if name in names),
        ]
        for root, value in roots:
            yield from [((root,), value)] * isinstance(root, int)
            yield from variables(self.program, (root,), value, reads)

    def _stated(self, name: str, value: Any) -> Any:
        value = plain_value(value)
        if is_plain(value):
            return value
        if is_own_object(self.program, value):
            return self._built.get(id(value), (value, Instance(type(value).__name__)))[1]
        if type(value) in (list, tuple, dict, set) and len(value) < _LONGEST_LITERAL and _is_literal(value):
            return Literal(repr(value))
        held = (key for key, other in self.program.names.maps[0].items() if other is value and type(value) is not Stub)
        return next(map(Global, held), Absent(name))


def _is_literal(value: Any) -> bool:
    if type(value) in (list, tuple, dict, set):
        return all(map(_is_literal, value.items() if isinstance(value, dict) else value))
    return value is None or type(value) in (str, int, bool)


@dataclass(frozen=True)
class RealBoard:
    grid: Grid
    marks: tuple[Any, Any]
    """In the order in which they first appeared."""
    played: tuple[int, ...]
    """The leaves that were seen to change."""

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
    is_a_key_of_ours = any(mark in tuple("3456789") for mark in marks)
    if len(marks) < 2 or Stub in leaves or is_a_key_of_ours:
        return None
    starts = (shape.leaves for shape in shapes if shape.leaves.count(marks[0]) != shape.leaves.count(marks[1]))
    marks.sort(key=next(starts, ()).count, reverse=True)
    empty = replace(shapes[0], leaves=tuple(leaves))
    grids = [grid for grid in placings(empty) if set(cells) <= set(grid.places)]
    # In a drawing whose blanks look like its padding, only the moves show where the cells are.
    if len(cells) == 9 and all(is_uniform and grid.blank == NUMBERED for grid in grids):
        grids = [replace(empty, rows=3, cols=3, places=tuple(cells))]
    return (
        RealBoard(min(grids, key=lambda grid: len(grid.places)), (marks[0], marks[1]), tuple(cells)) if grids else None
    )


def _containers(shape: Grid) -> tuple[object, ...]:
    return shape.outer, shape.inner, shape.width, shape.keys, shape.widgets, len(shape.leaves)
