"""Finding a game object's own way to make a move: three moves through it must show on a board inside it."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice, product
from typing import Any

from harness.user_scripts.conventions.boards import portable
from harness.user_scripts.conventions.calls import Call, Caller, Instance, attributes
from harness.user_scripts.conventions.options import Form, Role
from harness.user_scripts.conventions.played import Driven, first_state
from harness.user_scripts.conventions.recognition import numberings, recognise, standard
from harness.user_scripts.inference.declared_values import UNKNOWN, Declarations
from harness.user_scripts.outline import Routine, variables
from strategies import Game, X

_MOVES = (1, 5, 6)
_MOVE_ARGUMENTS = (
    *((Role.CELL,), (Role.CELL, Role.MARK), (Role.MARK, Role.CELL)),
    *((Role.ROW, Role.COL), (Role.COL, Role.ROW), (Role.ROW, Role.COL, Role.MARK), (Role.COL, Role.ROW, Role.MARK)),
    (Role.MARK, Role.ROW, Role.COL),
)
_PAIRS_OF_MARKS = 2

Drivers = list[tuple[Driven, tuple[Any, Any]]]


def drivers(declared: Declarations) -> Drivers:
    """Each method that makes a move, as a form of board, with the marks that it leaves."""
    outline, found = declared.outline, Drivers()
    for kind in outline.classes:
        methods = [routine for routine in outline.routines if routine.owner == kind and routine.parameters]
        movers = [each for each in methods if not each.short.startswith("__") and not outline.searches(each)]
        starts = list(_starts(declared, declared.instance(kind))) if movers else []
        for mover in [each for each in movers if "input" not in each.reads]:
            tried = (_drive(declared, mover, form) for start in starts for form in _forms(mover, start))
            found += islice(filter(None, tried), 1)
    return sorted(found, key=lambda pair: Role.MARK in pair[0].arguments)  # one that knows whose turn it is comes first


def _starts(declared: Declarations, holder: Instance) -> Iterator[Driven]:
    """The first states that hold a board, with no word yet on how to move."""
    sample = declared.sample(holder)
    openers = [routine.short for routine in declared.set_ups(holder.kind) if routine.writes or "init" in routine.words]
    held = [name for name, value in attributes(sample).items() if attributes(value)]
    for opener, is_the_state in [*product([None, *openers], [True]), *product([*openers, *held], [False])]:
        state = declared.attempt(partial(first_state, declared.sample(holder), opener, is_the_state))
        inside = [] if state is UNKNOWN else list(variables(declared.program, (), state))
        grids = [(path, grid) for path, value in inside for grid in recognise(value)[:1] if grid.rows > 2]
        grids = [(path, grid) for path, grid in grids if len(set(grid.leaves)) in (1, 2, len(grid.leaves))]
        size = (grids[0][1].rows, grids[0][1].cols) if grids else (3, 3)
        sparse = next(grid for grid in standard(Form.DICT, *size, None) if grid.sparse)
        # A dict of the marks takes any names for the cells, so a list of the free ones must say which are meant.
        free = [set(map(repr, value)) for _, value in inside if isinstance(value, list | set)]
        labels = next((each for each in numberings(*size) if set(map(repr, each)) in free), ())
        for path, grid in grids + [(path, sparse) for path, value in inside if type(value) is dict and not value]:
            yield Driven(
                rows=grid.rows,
                cols=grid.cols,
                holder=holder,
                opener=opener,
                mover="",
                arguments=(Role.BOARD,) if is_the_state else (holder, Role.BOARD),
                labels=labels if grid.sparse else (),
                returns_state=not is_the_state,
                grid=grid,
                path=tuple(map(str, path)),
            )


def _forms(mover: Routine, start: Driven) -> Iterator[Driven]:
    needed = 1 + len(mover.needed)
    labellings = [
        *numberings(start.rows, start.cols),
        *[start.grid.keys] * (len(start.grid.keys) == len(start.grid.places)),
    ]
    for given, labels in product(_MOVE_ARGUMENTS, [start.labels] if start.labels else dict.fromkeys(labellings)):
        arguments = (*start.arguments, *given)
        if needed <= len(arguments) <= mover.arity and (Role.CELL in given or isinstance(labels[0], tuple)):
            grid = replace(start.grid, keys=labels) if start.grid.sparse else start.grid
            form = replace(start, mover=mover.name, arguments=arguments, labels=labels, grid=grid)
            yield from dict.fromkeys([form, replace(form, returns_state=form.returns_state or not mover.writes)])


def _drive(declared: Declarations, mover: Routine, form: Driven) -> tuple[Driven, tuple[Any, Any]] | None:
    pairs = declared.marks_for(mover, form.grid)[:_PAIRS_OF_MARKS] if Role.MARK in form.arguments else [("X", "O")]
    for marks in pairs:
        call = Call(function=mover.name, arguments=(), form=form, marks=marks, game=Game(form.rows, form.cols, 3))
        build = form.builder(Caller(declared.program, call))
        cells = declared.attempt(lambda: form.contents(build(_MOVES, X)))  # noqa: B023
        if cells is UNKNOWN or not cells:
            continue
        first, second, third = (portable(cells[cell]) for cell in _MOVES)
        if first == third != second:
            return form, marks if Role.MARK in form.arguments else (first, second)
    return None
