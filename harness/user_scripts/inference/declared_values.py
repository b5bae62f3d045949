"""The boards and marks that a program declares. A reading starts from these, and probes only confirm it."""

import ast
import builtins
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from enum import EnumType
from functools import cached_property, partial
from itertools import combinations, pairwise
from pathlib import Path
from types import ModuleType
from typing import Any

from harness.user_scripts.conventions.boards import BoardLayout, Member, is_plain, portable, recognise
from harness.user_scripts.conventions.calls import Absent, Instance, Place, attributes, construct, find, is_own_object
from harness.user_scripts.conventions.options import NUMBERED, Role
from harness.user_scripts.execution.step_limit import Halt, StepLimit
from harness.user_scripts.execution.stubs import Stub
from harness.user_scripts.inference.code_analysis import Outline, Routine, last_name
from harness.user_scripts.inference.name_hints import GOMOKU, hinted_roles, names_a_size

BLANKS = (" ", "", None, 0, "-", "_", ".", -1, "*")
_USUAL_MARKS = (
    *(("X", "O"), ("x", "o"), ("X", "0"), ("x", "0"), ("X", "o"), ("x", "O"), ("X", "Y"), ("X", 0), ("B", "W")),
    *((1, 2), (1, -1), (0, 1), ("1", "2"), ("b", "w"), ("black", "white"), ("A", "B"), (True, False)),
)
_STEPS = 20_000
_FULL_DEPTH = 9
UNKNOWN = object()


@dataclass(frozen=True)
class Declared:
    name: str
    """The variable that holds it, or the function that returns it."""
    layout: BoardLayout
    empty: bool
    """False for a game in progress, whose blank is our guess."""


class Evidence:
    """It runs set-up functions to see the boards that they make, so give it a copy of the program to spoil."""

    def __init__(self, outline: Outline) -> None:
        self.outline, self._program = outline, outline.program.again()
        self._step_limit = StepLimit(self._program.files)
        self.is_gomoku = bool(GOMOKU.search(" ".join([Path(self._program.filename).name, *self._program.names])))
        self._side = 15 if self.is_gomoku else 3
        """The size to give code that asks for one."""
        self.marks_seen: list[tuple[Any, Any]] = []
        self.boards = list(dict.fromkeys(it for name, value in self._values() for it in self._declared(name, value)))

    def evaluate(self, node: ast.expr, scope: dict[str, Any] | None = None) -> Any:
        """The value of an expression among the globals, or UNKNOWN."""
        names = {**self._program.names, **(scope or {})}
        value = self._attempt(lambda: eval(compile(ast.Expression(node), self._program.filename, "eval"), names))
        return UNKNOWN if isinstance(value, Stub) or self._program.console.asked else value

    def instance(self, kind: str, depth: int = 1) -> Instance:
        """How to build an object of a class: as the file does, or else by the names of the parameters."""
        routine = next((it for it in self.outline.routines if it.name == f"{kind}.__init__"), None)
        if routine is None:
            return Instance(kind)
        sites = self.outline.call_sites(routine)
        arguments: list[Any] = []
        for parameter in routine.parameters:
            given = [portable(self.evaluate(site[parameter.name])) for site in sites if parameter.name in site]
            plain = [value for value in given if is_plain(value)]
            hint = next(iter(hinted_roles(parameter.name)), None)
            if hint is Role.LEFT and (any(type(it) is int for it in plain) or parameter.default is parameter.empty):
                arguments.append(max((it for it in plain if type(it) is int), default=_FULL_DEPTH))
            elif (hint is Role.MARK and not (plain and len(str(plain[0])) > 2)) or (
                hint in (Role.SIZE, Role.K) and not plain and parameter.default is parameter.empty
            ):
                arguments.append(hint)
            elif plain or is_plain(portable(parameter.default)):
                arguments.append(plain[0] if plain else portable(parameter.default))
            elif parameter.default is not parameter.empty:
                break
            elif hint is Role.BOARD:
                holders = [it for it in self.outline.classes if depth and it != kind and self.holds_board(it)]
                arguments.append(self.instance(holders[0], 0) if holders else hint)
            else:
                arguments.append(hint if hint is Role.OTHER else Absent(parameter.name))
        return Instance(kind, tuple(arguments))

    def holds_board(self, kind: str) -> bool:
        return any(map(recognise, attributes(self.sample(self.instance(kind, 0))).values()))

    def sample(self, instance: Instance) -> Any:
        """An object to look at, built with likely arguments."""
        arguments = list(map(self._likely, instance.arguments))
        return self._attempt(partial(construct, self._program, instance.kind, arguments))

    def _likely(self, argument: Any) -> Any:
        if isinstance(argument, Instance):
            return self.sample(argument)
        if isinstance(argument, Member):
            return self._program.names[argument.kind][argument.name]
        if isinstance(argument, Role | Absent):
            known: dict[Any, Any] = {Role.SIZE: self._side, Role.K: min(self._side, 5), Role.MARK: "X", Role.OTHER: "O"}
            return known.get(argument, Stub("an argument of its constructor"))
        return argument

    def variables(self, root: Place, value: Any, depth: int = 2) -> Iterator[tuple[Place, Any]]:
        """A variable and, if it is an object or a class of the user's, those inside it."""
        yield root, value
        is_class = isinstance(value, type) and value.__name__ in self.outline.classes
        is_scope = is_class or (isinstance(value, ModuleType) and value.__name__.startswith("_foreign_"))
        if depth and (is_scope or is_own_object(self._program, value)):
            inside = dict(vars(value)) if is_scope else {**vars(type(value)), **attributes(value)}
            for name, inner in inside.items():
                if not name.startswith("__") and (isinstance(inner, Stub) or not callable(inner)):
                    yield from self.variables((*root, name), inner, depth - 1)

    def layouts_for(self, names: set[str]) -> list[BoardLayout]:
        """The boards that go by any of these names, the empty ones if there are any."""
        for node in self.outline.nodes:  # `board = new_board()`
            if (
                isinstance(node, ast.Assign)
                and isinstance(node.value, ast.Call)
                and last_name(node.targets[0]) in names
            ):
                names = names | {last_name(node.value.func)}
        linked = [it for it in self.boards if it.name.rpartition("__")[2] in {n.rpartition("__")[2] for n in names}]
        return list(dict.fromkeys(it.layout for it in [it for it in linked if it.empty] or linked))

    def mentioned(self, routine: Routine) -> list[Any]:
        """The values in a routine, or in the globals that it reads, that could be marks."""
        near = self.outline.constants(routine)
        near += [portable(self._program.names.get(name, UNKNOWN)) for name in sorted(self.outline.reads(routine))]
        return [it for it in _with_letters(near) if _could_be_mark(it)]

    def marks_for(self, routine: Routine, layout: object) -> list[tuple[Any, Any]]:
        """The likely pairs of marks, the likeliest first."""
        keys = [key for key in getattr(layout, "keys", ()) if isinstance(key, str)]
        near = [it for it in self.mentioned(routine) if it not in keys]
        known = {(type(it), it) for it in (*near, *self._constants) if it not in keys}
        usual = [pair for pair in _USUAL_MARKS if all((type(mark), mark) in known for mark in pair)]
        words = [it for it in near if isinstance(it, str) and it not in ("text", "bg")]
        own = list(combinations(list(dict.fromkeys(words))[:5], 2))
        letters = [pair for pair in usual if all(isinstance(mark, str) for mark in pair)]
        likely = [*letters, *self.marks_seen, *(pair for pair in self._paired if set(pair) <= set(near) - {0, 1})]
        likely += [pair for pair in self._written if set(pair) & set(words) and not letters]
        named = [it for it in self._program.names.values() if type(it) is int]
        likely += [
            pair for pair in usual if all(mark in named and type(mark) is int for mark in pair) and 0 not in pair
        ]
        pairs = [*likely, ("X", "O"), *usual, *self._paired, *own, (1, 2), (1, -1)]
        free = {layout.leaves[place] for place in layout.places} if isinstance(layout, BoardLayout) else set()
        pairs = [pair for pair in dict.fromkeys(map(_x_first, pairs)) if pair[0] != pair[1] and not free & set(pair)]
        if isinstance(layout, BoardLayout) and (layout.dtype or layout.is_text) and layout.dtype != "|O":
            pairs = [
                pair for pair in pairs if all(isinstance(it, str) == isinstance(layout.leaves[-1], str) for it in pair)
            ]
        blank = getattr(layout, "blank", None)
        if isinstance(blank, str) and blank != NUMBERED:
            pairs = [pair for pair in pairs if pair != (0, 1) or 0 in self.stored]

        def rank(pair: tuple[Any, Any]) -> tuple[bool, bool, int]:
            alike = blank is None or blank == NUMBERED or isinstance(pair[0], str) == isinstance(blank, str)
            same_enum = getattr(blank, "kind", None) in (None, getattr(pair[0], "kind", None))
            return (
                not same_enum,
                not alike,
                -sum(mark in near for mark in pair if isinstance(mark, str)) * (pair in usual),
            )

        return sorted(pairs, key=rank)[:10]

    @cached_property
    def stored(self) -> list[Any]:
        """The constants that the file puts into a container."""
        nodes = [
            it for it in self.outline.nodes if isinstance(it, ast.Assign) and isinstance(it.targets[0], ast.Subscript)
        ]
        values = [self.evaluate(node.value) for node in nodes if isinstance(node.value, ast.Constant | ast.Name)]
        return [value for value in map(portable, values) if is_plain(value)]

    @cached_property
    def _constants(self) -> list[Any]:
        values = [value for routine in self.outline.routines for value in routine.constants]
        values += [node.value for node in self.outline.nodes if isinstance(node, ast.Constant)]
        values += [portable(value) for value in self._program.names.values()]
        marks = [it for it in _with_letters(values) if _could_be_mark(it)]
        return marks + [-1] * (1 in marks)

    @cached_property
    def _written(self) -> list[tuple[Any, Any]]:
        """Values that the file puts into a container, or on buttons, one after the other."""
        calls = [it for it in self.outline.nodes if isinstance(it, ast.Call) and last_name(it.func) != "Label"]
        texts = [word.value for call in calls for word in call.keywords if word.arg == "text"]
        faces = [it.value for it in texts if isinstance(it, ast.Constant) and len(str(it.value)) == 1]
        marks = [[it for it in run if _could_be_mark(it)] for run in (self.stored, faces)]
        return [(a, b) for run in marks for a, b in pairwise(dict.fromkeys(run)) if type(a) is type(b)]

    @cached_property
    def _paired(self) -> list[tuple[Any, Any]]:
        """Values that the file sets side by side: enum members, neighbouring constants, `a if turn else b`."""
        named = {name: value for name, value in self._program.names.items() if not name.startswith("__")}
        enums = [it for it in named.values() if isinstance(it, EnumType) and it.__module__ != "enum"]
        runs: list[list[Any]] = list(map(list, enums))
        pairs = [pair for run in runs for pair in combinations(run[:4], 2)]
        pairs += self._written
        for node in self.outline.nodes:
            two = [node.body, node.orelse] if isinstance(node, ast.IfExp) else getattr(node, "elts", [])
            if len(two) == 2 and all(isinstance(it, ast.Constant | ast.Name | ast.Attribute) for it in two):
                first, second = map(self.evaluate, two)
                pairs += [(first, second)] * (isinstance(first, str) or isinstance(node, ast.IfExp))
        for scope in (named, *(vars(self._program.names[kind]) for kind in self.outline.classes)):
            pairs += pairwise(
                it for name, it in scope.items() if _could_be_mark(portable(it)) and not names_a_size(name)
            )
        plain = [(portable(first), portable(second)) for first, second in pairs]
        return [(a, b) for a, b in plain if _could_be_mark(a) and _could_be_mark(b) and type(a) is type(b)]

    def _values(self) -> Iterator[tuple[str, Any]]:
        yield from self._globals()
        for kind in self.outline.classes:
            holder = self.sample(self.instance(kind))
            yield from attributes(holder).items()
            for routine in self._set_ups(kind):
                yield routine.short, self._attempt(partial(find(self._program, routine.name), holder))
                yield from attributes(holder).items()
        for node in self.outline.nodes:
            if isinstance(node, ast.Assign | ast.AnnAssign) and node.value and self._may_be_board(node.value):
                target = node.targets[0] if isinstance(node, ast.Assign) else node.target
                if not isinstance(target, ast.Subscript):
                    unbound = {it.id for it in ast.walk(node.value) if isinstance(it, ast.Name)} - vars(builtins).keys()
                    sizes = {
                        it: self._side for it in unbound - self._program.names.keys() if Role.SIZE in hinted_roles(it)
                    }
                    yield last_name(target), self.evaluate(node.value, sizes)
            elif isinstance(node, ast.Call):  # `check([[...]])`, in a test or a demonstration
                boards = [it for it in node.args if isinstance(it, ast.List)]
                yield from ((last_name(node.func), self.evaluate(it)) for it in boards)
        for routine in self._set_ups(None):
            sides = [self._side for it in routine.parameters if it.default is it.empty]
            yield routine.short, self._attempt(partial(find(self._program, routine.name), *sides))
            yield from self._globals()

    def _globals(self) -> Iterator[tuple[str, Any]]:
        for name, value in list(self._program.names.items()):
            if not name.startswith("__"):
                yield from ((str(place[-1]), inner) for place, inner in self.variables((name,), value))

    def _set_ups(self, owner: str | None) -> Iterator[Routine]:
        """The routines that may make a board: those that need nothing but a size."""
        for routine in self.outline.routines:
            needed = [it.name for it in routine.parameters if it.default is it.empty]
            fits = not needed or (owner is None and all(Role.SIZE in hinted_roles(name) for name in needed))
            wanted = routine.owner == owner and fits and not routine.short.startswith("__")
            if wanted and not self.outline.is_recursive(routine):
                yield routine

    def _may_be_board(self, node: ast.expr) -> bool:
        own = {routine.short for routine in self.outline.routines} | set(self.outline.classes)
        if any(isinstance(it, ast.Call) and last_name(it.func) in own for it in ast.walk(node)):
            return False
        return isinstance(node, ast.List | ast.ListComp | ast.Dict | ast.DictComp | ast.BinOp | ast.Call | ast.Constant)

    def _declared(self, name: str, value: Any) -> Iterator[Declared]:
        for layout in recognise(value):
            cells = [layout.leaves[place] for place in layout.places]
            counts = Counter(cells)
            numbered = len(counts) == len(cells) and layout.outer != "tuple"
            if numbered and layout.outer == "str" and not "".join(cells).isdigit():
                continue
            if len(counts) == 1 or numbered:
                yield Declared(name, layout, empty=True)
            elif len(counts) <= 3 and (marks := [it for it in counts if it not in BLANKS] + [-1] * (1 in counts)):
                self.marks_seen += [(marks[0], marks[1])] if len(marks) > 1 and marks[1] in counts else []
                for blank in [it for it in BLANKS if it in counts][:1]:
                    yield Declared(name, layout.with_blank(blank), empty=False)

    def _attempt(self, call: Any) -> Any:
        self._program.console.reset()
        with suppress(Exception, Halt, SystemExit):
            return self._step_limit.run(call, _STEPS)
        return UNKNOWN


def _could_be_mark(value: Any) -> bool:
    if isinstance(value, str):
        return 0 < len(value.strip()) <= (5 if value.isalpha() else 3 if len(value) < 6 else 0) or "\x1b[" in value
    return value is not None and is_plain(value) and (not isinstance(value, int | float) or abs(value) <= 10)


def _with_letters(values: list[Any]) -> list[Any]:
    """`"XO"` and `"XXX"` speak of marks too."""
    return values + [letter for it in values if isinstance(it, str) and set(it) <= set("XOxo0") for letter in it]


def _x_first(pair: tuple[Any, Any]) -> tuple[Any, Any]:
    return (pair[1], pair[0]) if str(getattr(pair[1], "name", pair[1])).strip().lower() == "x" else pair
