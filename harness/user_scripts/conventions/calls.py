"""The call axis: which function to call, and what each of its inputs is given."""

import ast
import inspect
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, replace
from enum import Enum
from functools import cache, partial
from typing import Any

from harness.user_scripts.conventions.boards import BoardForm, CellSet, Member, is_plain, portable
from harness.user_scripts.conventions.options import Role
from harness.user_scripts.execution.program import Program
from harness.user_scripts.execution.step_limit import Halt, StepLimit
from harness.user_scripts.execution.stubs import Stub, widget
from strategies import Game, O, X

_STEPS_TO_CONSTRUCT, _STEPS_TO_SET_UP = 200_000, 10_000
_endless: set[tuple[str, str]] = set()
"""The classes whose constructor goes on to play or to search, and so is from then on only given time to set up."""
_parsed = cache(partial(ast.parse, mode="eval"))


@dataclass(frozen=True)
class Instance:
    """An object of one of the file's classes, and the arguments that build it."""

    kind: str
    arguments: tuple[Any, ...] = ()

    @property
    def is_a_move(self) -> bool:
        """Is it made of the last move, as `Point(x, y)` is?"""
        return any(given is Role.ROW for given in self.arguments)

    def __repr__(self) -> str:
        return f"{self.kind}({', '.join(self.arguments)})" if self.is_a_move else f"a {self.kind}"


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
class Literal:
    """A container of plain values, new at every call."""

    name: str
    """As it would be written."""


@dataclass(frozen=True)
class Leaf:
    """One cell or one row, where a program has a variable for each."""

    cell: int


@dataclass(frozen=True)
class BySide:
    """One value for each player, such as a name or a flag."""

    first: Any
    second: Any


@dataclass(frozen=True)
class ByCount:
    """A value for each number of moves made, such as the number of the round or a flag for the first move."""

    values: tuple[tuple[int, Any], ...]

    def at(self, played: int) -> Any:
        """For a number that no game showed, that of the same player's nearest turn."""
        return min(self.values, key=lambda pair: ((pair[0] - played) % 2, abs(pair[0] - played)))[1]

    def __repr__(self) -> str:
        return f"{self.values[0][1]!r} at first, then as in its own games"


Place = tuple[int | str, ...]
"""A global's name or an argument's position, then any attributes: `("board",)`, `(0,)`, `(0, "grid")`."""


@dataclass(frozen=True, kw_only=True)
class Call:
    """One reading of a function. An input is a `Role`, a constant, a second board, or one of the records above."""

    function: str
    arguments: tuple[Any, ...]
    """For a method, the first is its object."""
    state: tuple[tuple[Place, Any], ...] = ()
    """Inputs that are not arguments."""
    form: BoardForm
    marks: tuple[Any, Any]
    game: Game
    may_stop: bool = False
    """It may exit, or ask for input."""
    makes_move: bool = False
    """It is given the position before the last move, and makes that move itself."""
    replies: bool = False
    """It then makes the opponent's move too."""

    @property
    def inputs(self) -> list[tuple[Place, Any]]:
        return [*(((index,), value) for index, value in enumerate(self.arguments)), *self.state]

    @property
    def objects(self) -> tuple[tuple[Place, Any], ...]:
        """The inputs that are objects of the file's classes, even if they stand for the board."""
        held = (
            (place, getattr(self.form, "holder", None) if value is Role.BOARD else value)
            for place, value in self.inputs
        )
        return tuple((place, value) for place, value in held if isinstance(value, Instance))

    def uses(self, *roles: Role) -> bool:
        values = [value for _, value in self.inputs]
        values += [inner for value in values if isinstance(value, Instance) for inner in value.arguments]
        return any(value is role for value in values for role in roles)

    def with_input(self, place: Place, value: Any) -> "Call":
        if len(place) == 1 and isinstance(index := place[0], int):
            return replace(self, arguments=(*self.arguments[:index], value, *self.arguments[index + 1 :]))
        return replace(self, state=tuple((dict(self.state) | {place: value}).items()))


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
    limit, key = StepLimit(program.files), (program.filename, kind)
    with suppress(Exception, Halt, SystemExit):
        limit.run(partial(instance.__init__, *arguments), _STEPS_TO_SET_UP if key in _endless else _STEPS_TO_CONSTRUCT)
    if limit.steps > _STEPS_TO_CONSTRUCT:
        _endless.add(key)
    return instance


def attributes(holder: Any) -> dict[str, Any]:
    slots = [
        name for cls in type(holder).__mro__ for name in vars(cls).get("__slots__") or vars(cls).get("_fields", ())
    ]
    return {name: getattr(holder, name) for name in slots if hasattr(holder, name)} | getattr(holder, "__dict__", {})


def is_own_object(program: Program, value: object) -> bool:
    """Is it an instance of a class that the user wrote?"""
    module = str(type(value).__module__)
    is_own = module.startswith("_foreign_") or module == program.names.get("__name__")
    return is_own and not isinstance(value, Enum | Stub | type)


def _own_strings(program: Program) -> dict[str, str]:
    """The very objects that the program names, since code that compares marks with `is` works with no others."""
    values = list(program.names.values())
    values += [inner for value in values if isinstance(value, type) for inner in vars(value).values()]
    values += [inner for value in values if type(value) in (list, tuple) and len(value) < 4 for inner in value]
    return {value: value for value in reversed(values) if type(value) is str}


class Caller:
    """Sets up one call after another. Each starts from the state of a new game, with the position filled in."""

    def __init__(self, program: Program, call: Call) -> None:
        self.program, self.call = program, call
        self._function, self._strings = find(program, call.function), _own_strings(program)
        self.marks = {X: self.constant(call.marks[0]), O: self.constant(call.marks[1])}
        self._build = call.form.builder(self)
        self._prototypes: dict[tuple[Instance, int], Any] = {}
        self.arguments: list[Any] = []
        self.board: Any = None

    def prepare(self, moves: Sequence[int], player: int) -> Callable[[], Any]:
        """The user's call on the position after these moves, about this player."""
        self.program.rewind()
        made = moves[:-1] if self.call.makes_move else moves
        self.board = self._build(made, player)
        self.arguments = [self.value(value, moves, player) for value in self.call.arguments]
        for place, value in self.call.state:
            self._put(place, self.value(value, made, player))
        self.program.console.reset()
        return partial(self._function, *self.arguments)

    def bind(self, moves: Sequence[int], player: int) -> Callable[[], Any]:
        """The same call, to be repeated at any later time. A board that lives in a global is put back each time."""
        call, console, names = self.prepare(moves, player), self.program.console, self.program.names
        if self.call.makes_move:  # it spoils its board
            call = partial(self._afresh, tuple(moves), player)
        shared = [(place, self.get(place)) for place, _ in self.call.state if isinstance(place[0], str)]
        plain = [
            (scope, name, value) for (name, *rest), value in shared if not rest for scope in names.holders(str(name))
        ]
        inner = [(place, value) for place, value in shared if len(place) > 1]

        def again() -> Any:
            for scope, name, value in plain:
                scope[name] = value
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

    def held_board(self) -> Any:
        """The board after the call. One in a variable is looked up again, as the code may have replaced it."""
        return next((self.get(place) for place, value in self.call.inputs if value is Role.BOARD), self.board)

    def _put(self, place: Place, value: Any) -> None:
        if isinstance(old := self.get(place), Stub) and "text" in old.settings and is_plain(portable(value)):
            value = widget(value)
        if len(place) == 1:
            self.program.names[str(place[0])] = value
        elif isinstance(holder := self.get(place[:-1]), type):
            setattr(holder, str(place[-1]), value)
        else:
            object.__setattr__(holder, str(place[-1]), value)  # a frozen dataclass too

    def value(self, value: Any, moves: Sequence[int], player: int) -> Any:
        if value is Role.BOARD:
            return self.board
        if value is Role.MARK or value is Role.OTHER:
            return self.marks[player if value is Role.MARK else -player]
        if isinstance(value, Role):
            return value_of(value, self.call.form, self.call.game, moves, player)
        if isinstance(value, Leaf):
            return self.board[value.cell]
        if isinstance(value, BySide):
            return self.value(value.first if player == X else value.second, moves, player)
        if isinstance(value, ByCount):
            return self.constant(value.at(len(moves)))
        if isinstance(value, BoardForm):
            return value.builder(self)(moves, player)
        if isinstance(value, Instance):
            if value.is_a_move:
                return self.new(value, player, moves)
            if (value, player) not in self._prototypes:
                self._prototypes[value, player] = self.new(value, player)
            return self._fresh(self._prototypes[value, player])
        return self.constant(value)

    def new(self, instance: Instance, player: int, moves: Sequence[int] = ()) -> Any:
        arguments = [self.value(inner, moves, player) for inner in instance.arguments]
        return construct(self.program, instance.kind, arguments)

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

    def constant(self, value: Any) -> Any:
        if type(value) is str:
            return self._strings.get(value) or sys.intern(value)
        if isinstance(value, Member):
            return self.program.names[value.kind][value.name]
        if isinstance(value, Global):
            return self.program.names[value.name]
        if isinstance(value, Default):
            return inspect.signature(self._function).parameters[value.name].default
        if isinstance(value, Literal):
            return ast.literal_eval(_parsed(value.name))
        return Stub(f"a value for `{value.name}`") if isinstance(value, Absent) else value


def value_of(role: Role, form: BoardForm, game: Game, moves: Sequence[int], player: int) -> Any:
    """What a role other than the board and the marks stands for, after these moves."""
    last = moves[-1] if moves else 0
    match role:
        case Role.ROW | Role.COL:
            return form.coordinates(last)[role is Role.COL]
        case Role.ROW_1 | Role.COL_1:
            return divmod(last, game.cols)[role is Role.COL_1] + 1
        case Role.PAIR:
            return form.coordinates(last)
        case Role.CELL:
            return form.label(last)
        case Role.FREE:
            return [form.key(cell) for cell in range(game.cells) if cell not in moves]
        case Role.FIRST_CELLS | Role.SECOND_CELLS if isinstance(form, CellSet):
            return form.pack(moves[role is Role.SECOND_CELLS :: 2])
    counts = {
        Role.PLAYED: len(moves),
        Role.TURN: len(moves) + 1,
        Role.EARLIER: len(moves) - 1,
        Role.LEFT: game.cells - len(moves),
    }
    sides = {Role.IS_FIRST: player == X, Role.IS_SECOND: player == O, Role.PLAYER_1: 1 if player == X else 2}
    return {Role.CELL_1: last + 1, Role.SIZE: game.rows, Role.K: game.k, **counts, **sides}[role]


LAST_MOVE = (Role.ROW, Role.COL, Role.PAIR, Role.CELL, Role.ROW_1, Role.COL_1, Role.CELL_1)
COUNTERS = (Role.PLAYED, Role.TURN, Role.LEFT, Role.EARLIER)
