"""The call axis: which function to call, and what each of its inputs is given."""

import inspect
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass
from enum import Enum
from functools import partial
from typing import Any

from harness.user_scripts.conventions.boards import BoardLayout, CellSet, Holders, Member
from harness.user_scripts.conventions.options import Role
from harness.user_scripts.execution.program import Program
from harness.user_scripts.execution.step_limit import Halt, StepLimit
from harness.user_scripts.execution.stubs import Stub
from strategies import Game, O, X

_STEPS_TO_CONSTRUCT = 200_000


@dataclass(frozen=True)
class Instance:
    """An object of one of the file's classes, and the arguments that build it."""

    kind: str
    arguments: tuple[Any, ...] = ()


@dataclass(frozen=True)
class Global:
    """The value of one of the file's globals, as an argument."""

    name: str


@dataclass(frozen=True)
class Absent:
    """An argument that we cannot supply, and that the code may not need."""

    name: str


@dataclass(frozen=True)
class Default:
    """A parameter's own default."""

    name: str


@dataclass(frozen=True)
class Fresh:
    """An empty container, new at every call."""

    kind: type


@dataclass(frozen=True)
class Leaf:
    """One cell or one row, where a program has a variable for each."""

    cell: int


Place = tuple[int | str, ...]
"""A global's name or an argument's position, then any attributes: `("board",)`, `(0, "grid")`."""


@dataclass(frozen=True, kw_only=True)
class Call:
    """One reading of a function. An input is a `Role`, a constant, or one of the records above."""

    function: str
    arguments: tuple[Any, ...]
    """For a method, the first is its object."""
    state: tuple[tuple[Place, Any], ...] = ()
    """Inputs that are not arguments."""
    layout: BoardLayout | CellSet
    marks: tuple[Any, Any]
    game: Game
    may_stop: bool = False
    """It may exit, or ask for input."""
    makes_move: bool = False
    """It is given the position before the last move, and makes that move itself."""

    def uses(self, *roles: Role) -> bool:
        inputs = [*self.arguments, *(value for _, value in self.state)]
        inputs += [inner for value in inputs if isinstance(value, Instance) for inner in value.arguments]
        return any(value is role for value in inputs for role in roles)


def find(program: Program, name: str) -> Any:
    """A function by its dotted name, unbound if it is a method."""
    owner, _, member = name.partition(".")
    found = program.names[owner] if not member else inspect.getattr_static(program.names[owner], member)
    if isinstance(found, staticmethod | classmethod):
        return getattr(program.names[owner], member)
    return found.fget if isinstance(found, property) else getattr(found, "func", found) if member else found


def construct(program: Program, kind: str, arguments: Sequence[Any]) -> Any:
    """An instance, as far as its constructor gets: many go on to open a window or to start the game."""
    cls = program.names[kind]
    if cls.__new__ is not object.__new__:
        return cls(*arguments)
    instance = object.__new__(cls)
    program.console.reset("3")
    with suppress(Exception, Halt, SystemExit):
        StepLimit(program.files).run(partial(instance.__init__, *arguments), _STEPS_TO_CONSTRUCT)
    return instance


def attributes(holder: Any) -> dict[str, Any]:
    slots = [name for cls in type(holder).__mro__ for name in getattr(cls, "__slots__", ()) if hasattr(holder, name)]
    return {**{name: getattr(holder, name) for name in slots}, **getattr(holder, "__dict__", {})}


def is_own_object(program: Program, value: object) -> bool:
    """Is it an instance of a class that the user wrote?"""
    if isinstance(value, Enum | Stub | type):
        return False
    module = str(type(value).__module__)
    return module.startswith("_foreign_") or module == program.names.get("__name__")


def _own_strings(program: Program) -> dict[str, str]:
    """The very objects that the program names, since code that compares marks with `is` works with no others."""
    values = list(program.names.values())
    values += [inner for it in values if isinstance(it, type) for inner in vars(it).values()]
    values += [inner for it in values if type(it) in (list, tuple) and len(it) < 4 for inner in it]
    return {value: value for value in reversed(values) if type(value) is str}


class Caller:
    """Sets up one call after another. Each starts from the state of a new game, with the position filled in."""

    def __init__(self, program: Program, call: Call) -> None:
        self.program, self.call = program, call
        self._function, self._strings = find(program, call.function), _own_strings(program)
        self.marks = {X: self._constant(call.marks[0]), O: self._constant(call.marks[1])}
        if isinstance(call.layout, BoardLayout):
            self._leaves, self._pack = list(map(self._constant, call.layout.leaves)), call.layout.packer()
        self._prototypes: dict[tuple[Instance, int], Any] = {}
        self.arguments: list[Any] = []
        self.board: Any = None

    def prepare(self, moves: Sequence[int], player: int) -> Callable[[], Any]:
        """The user's call on the position after these moves, about this player."""
        self.program.rewind()
        made = moves[:-1] if self.call.makes_move else moves
        self.board = self._board(made, player)
        self.arguments = [self._value(value, moves, player) for value in self.call.arguments]
        for place, value in self.call.state:
            self._put(place, self._value(value, made, player))
        self.program.console.reset()
        return partial(self._function, *self.arguments)

    def bind(self, moves: Sequence[int], player: int) -> Callable[[], Any]:
        """The same call, to be repeated at any later time. A board that lives in a global is put back each time."""
        call, console = self.prepare(moves, player), self.program.console
        if self.call.makes_move:  # it spoils its board
            call = partial(self._afresh, tuple(moves), player)
        shared = [(place, self.get(place)) for place, _ in self.call.state if isinstance(place[0], str)]
        names = self.program.names
        plain = {str(place[0]): value for place, value in shared if len(place) == 1}
        inner = [(place, value) for place, value in shared if len(place) > 1]

        def again() -> Any:
            names.update(plain)
            for place, value in inner:
                self._put(place, value)
            try:
                return call()
            except (SystemExit, Halt):
                return console.reset()

        return again if shared or self.call.may_stop else call

    def _afresh(self, moves: Sequence[int], player: int) -> Any:
        return self.prepare(moves, player)()

    def get(self, place: Place) -> Any:
        root = place[0]
        value = self.arguments[root] if isinstance(root, int) else self.program.names.get(root)
        for name in place[1:]:
            value = getattr(value, str(name), None)
        return value

    def _put(self, place: Place, value: Any) -> None:
        if len(place) == 1:
            self.program.names[str(place[0])] = value
        elif isinstance(holder := self.get(place[:-1]), type):
            setattr(holder, str(place[-1]), value)
        else:
            object.__setattr__(holder, str(place[-1]), value)  # a frozen dataclass too

    def _board(self, moves: Sequence[int], player: int) -> Any:
        layout = self.call.layout
        if isinstance(layout, CellSet):
            if layout.container == "dict":
                return {self.marks[X]: layout.pack(moves[0::2]), self.marks[O]: layout.pack(moves[1::2])}
            return layout.pack(moves[player == O :: 2])
        leaves, places, mark, other = self._leaves.copy(), layout.places, self.marks[X], self.marks[O]
        for cell in moves:
            leaves[places[cell]] = mark
            mark, other = other, mark
        return self._pack(self._in_holders(leaves, layout.holders) if layout.holders else leaves)

    def _in_holders(self, leaves: list[Any], holders: Holders) -> list[Any]:
        cells = [object.__new__(self.program.names[holders.kind]) for _ in leaves]
        for cell, leaf, others in zip(cells, leaves, holders.others, strict=True):
            vars(cell).update({name: self._constant(it) for name, it in others}, **{holders.field: leaf})
        return cells

    def _value(self, value: Any, moves: Sequence[int], player: int) -> Any:
        if value is Role.BOARD:
            return self.board
        if isinstance(value, Role):
            return _ROLES[value](self, moves, player)
        if isinstance(value, Leaf):
            return self.board[value.cell]
        if isinstance(value, Instance):
            if (value, player) not in self._prototypes:
                arguments = [self._value(inner, (), player) for inner in value.arguments]
                self._prototypes[value, player] = construct(self.program, value.kind, arguments)
            return self._fresh(self._prototypes[value, player])
        return self._constant(value)

    def _fresh(self, prototype: Any, depth: int = 2) -> Any:
        if isinstance(prototype, tuple | list | dict) or not hasattr(prototype, "__dict__"):
            return copy(prototype)
        twin = object.__new__(type(prototype))
        for name, value in vars(prototype).items():
            if type(value) in (list, dict, set):
                value = value.copy()
            elif depth and is_own_object(self.program, value):
                value = self._fresh(value, depth - 1)
            vars(twin)[name] = value
        return twin

    def _constant(self, value: Any) -> Any:
        if type(value) is str:
            return self._strings.get(value) or sys.intern(value)
        if isinstance(value, Member):
            return self.program.names[value.kind][value.name]
        if isinstance(value, Global):
            return self.program.names[value.name]
        if isinstance(value, Default):
            return inspect.signature(self._function).parameters[value.name].default
        if isinstance(value, Fresh):
            return value.kind()
        return Stub(f"a value for `{value.name}`") if isinstance(value, Absent) else value

    def _free(self, moves: Sequence[int]) -> list[Any]:
        layout = self.call.layout
        name = layout.coordinates if getattr(layout, "inner", None) else layout.label
        return [name(cell) for cell in range(self.call.game.cells) if cell not in moves]

    def _cells(self, moves: Sequence[int]) -> Any:
        assert isinstance(self.call.layout, CellSet)
        return self.call.layout.pack(moves)


_ROLES: dict[Role, Callable[[Caller, Sequence[int], int], Any]] = {
    Role.MARK: lambda caller, moves, player: caller.marks[player],
    Role.OTHER: lambda caller, moves, player: caller.marks[-player],
    Role.ROW: lambda caller, moves, player: caller.call.layout.coordinates(moves[-1] if moves else 0)[0],
    Role.COL: lambda caller, moves, player: caller.call.layout.coordinates(moves[-1] if moves else 0)[1],
    Role.PAIR: lambda caller, moves, player: caller.call.layout.coordinates(moves[-1] if moves else 0),
    Role.CELL: lambda caller, moves, player: caller.call.layout.label(moves[-1] if moves else 0),
    Role.ROW_1: lambda caller, moves, player: (moves[-1] if moves else 0) // caller.call.game.cols + 1,
    Role.COL_1: lambda caller, moves, player: (moves[-1] if moves else 0) % caller.call.game.cols + 1,
    Role.CELL_1: lambda caller, moves, player: (moves[-1] if moves else 0) + 1,
    Role.SIZE: lambda caller, moves, player: caller.call.game.rows,
    Role.K: lambda caller, moves, player: caller.call.game.k,
    Role.PLAYED: lambda caller, moves, player: len(moves),
    Role.TURN: lambda caller, moves, player: len(moves) + 1,
    Role.LEFT: lambda caller, moves, player: caller.call.game.cells - len(moves),
    Role.FREE: lambda caller, moves, player: caller._free(moves),
    Role.IS_FIRST: lambda caller, moves, player: player == X,
    Role.IS_SECOND: lambda caller, moves, player: player == O,
    Role.PLAYER_1: lambda caller, moves, player: 1 if player == X else 2,
    Role.FIRST_CELLS: lambda caller, moves, player: caller._cells(moves[0::2]),
    Role.SECOND_CELLS: lambda caller, moves, player: caller._cells(moves[1::2]),
}
LAST_MOVE = (Role.ROW, Role.COL, Role.PAIR, Role.CELL, Role.ROW_1, Role.COL_1, Role.CELL_1)
