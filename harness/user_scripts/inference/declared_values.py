"""The boards and objects that a program declares. Where its game cannot be watched, guesses start from these."""

import ast
import builtins
import inspect
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import Any

from harness.user_scripts.conventions.boards import Grid, Member, is_plain, portable
from harness.user_scripts.conventions.calls import Absent, Instance, attributes, construct, find
from harness.user_scripts.conventions.options import Role
from harness.user_scripts.conventions.recognition import recognise
from harness.user_scripts.execution.definitions import callee
from harness.user_scripts.execution.step_limit import Deadline, Halt, StepLimit
from harness.user_scripts.execution.stubs import Stub
from harness.user_scripts.inference.mark_guesses import MarkGuesses, Marks
from harness.user_scripts.inference.name_hints import FULL_DEPTH, GOMOKU, hinted_roles
from harness.user_scripts.outline import Outline, Routine, variables
from harness.user_scripts.source_outline import last_name

BLANKS = (" ", "", None, 0, "-", "_", ".", -1, "*")
UNKNOWN = object()
_STEPS = 20_000
_GOMOKU_SIDE, _GOMOKU_RUN = 15, 5
_MAKERS_OF_BOARDS = ast.List, ast.ListComp, ast.Dict, ast.DictComp, ast.BinOp, ast.Call, ast.Constant


@dataclass(frozen=True)
class Declared:
    name: str
    """The variable that holds it, or the function that returns it."""
    grid: Grid
    empty: bool
    """False for a game in progress, whose blank is our guess."""


class Declarations:
    """It runs set-up functions to see the boards that they make, so it has a copy of the program to spoil."""

    def __init__(self, outline: Outline, deadline: Deadline) -> None:
        self.outline, self.program, self.deadline = outline, outline.program.again(), deadline
        self.side = _GOMOKU_SIDE if GOMOKU.search(outline.words) else 3
        """The size to give code that asks for one."""
        self.instance, self.marks_for = cache(self._instance), cache(MarkGuesses(self).likely)
        self.marks_seen: list[Marks] = []
        self.boards = list(dict.fromkeys(board for pair in self._values() for board in self._declared(*pair)))

    def attempt(self, call: Callable[[], Any]) -> Any:
        self.deadline.check()
        self.program.console.reset()
        with suppress(Exception, Halt, SystemExit):
            return StepLimit(self.program.files).run(call, _STEPS)
        return UNKNOWN

    def evaluate(self, node: ast.expr, scope: dict[str, Any] | None = None) -> Any:
        """The value of an expression among the globals, or UNKNOWN."""
        names = {**self.program.names, **(scope or {})}
        value = self.attempt(lambda: eval(compile(ast.Expression(node), self.program.filename, "eval"), names))
        return UNKNOWN if isinstance(value, Stub) or self.program.console.asked else portable(value)

    def sample(self, given: Any) -> Any:
        """An object to look at, built with likely arguments."""
        if isinstance(given, Instance):
            return self.attempt(partial(construct, self.program, given.kind, list(map(self.sample, given.arguments))))
        if isinstance(given, Member):
            return self.program.names[given.kind][given.name]
        likely: dict[Any, Any] = {Role.SIZE: self.side, Role.K: min(self.side, 5), Role.MARK: "X", Role.OTHER: "O"}
        return likely.get(given, Stub("an argument of its constructor")) if isinstance(given, Role | Absent) else given

    def objects_for(self, routine: Routine, parameter: str, may_nest: bool = True) -> list[Instance]:
        """Objects of the file's classes that have all that the routine asks of a parameter, such as a player."""
        asked, found = self.outline.asked_of(routine, parameter), []
        for kind in self.outline.classes if asked else ():
            sample = self.sample(instance := self.instance(kind, may_nest))
            if asked <= {*dir(type(sample)), *attributes(sample)}:
                found.append(instance)
        return found

    def grids_called(self, names: set[str]) -> list[Grid]:
        """The boards that go by any of these names, the empty ones if there are any."""
        for node in self.outline.every(ast.Assign):  # `board = new_board()`
            if isinstance(node.value, ast.Call) and last_name(node.targets[0]) in names:
                names = names | {callee(node.value)}
        names = {name.rpartition("__")[2] for name in names}
        linked = [board for board in self.boards if board.name.rpartition("__")[2] in names]
        return list(dict.fromkeys(board.grid for board in [board for board in linked if board.empty] or linked))

    def set_ups(self, owner: str | None) -> Iterator[Routine]:
        """The routines that may make a board: methods that need nothing, and functions that need only a size."""
        for routine in self.outline.routines:
            fits = all(owner is None and Role.SIZE in hinted_roles(name) for name in routine.needed)
            is_wanted = routine.owner == owner and fits and not routine.short.startswith("__")
            if is_wanted and not self.outline.is_recursive(routine):
                yield routine

    @cached_property
    def stored(self) -> list[Any]:
        """The constants that the file puts into a container."""
        nodes = [node.value for node in self.outline.every(ast.Assign) if isinstance(node.targets[0], ast.Subscript)]
        values = [self.evaluate(node) for node in nodes if isinstance(node, ast.Constant | ast.Name)]
        return list(filter(is_plain, values))

    def passed(self, routine: Routine, name: str) -> list[Any]:
        """The constants that the file passes for a parameter."""
        nodes = [site[name] for site in self.outline.call_sites(routine) if name in site]
        values = list(map(self.evaluate, nodes))
        written = [node.value for node in nodes if isinstance(node, ast.Constant)]
        is_another_game = any(type(value) is int and value < _GOMOKU_RUN for value in written)
        if self.side > _GOMOKU_RUN and Role.SIZE in hinted_roles(name) and not is_another_game:
            # The least size that a menu allows would hide faults.
            values = [value for value in values if type(value) is not int or value > _GOMOKU_RUN]
        return list(filter(is_plain, values))

    def _instance(self, kind: str, may_nest: bool = True) -> Instance:
        """How to build an object of a class: as the file does, or else by the names of the parameters."""
        routine, arguments = self.outline.routine(f"{kind}.__init__"), []
        if routine is None:
            return Instance(kind)
        for parameter in routine.parameters.values():
            if (argument := self._argument(routine, parameter)) is UNKNOWN:
                break
            if may_nest and argument is Role.BOARD:
                holders = (self.instance(other, False) for other in self.outline.classes if other != kind)
                argument = next(filter(self._holds_a_board, holders), argument)
            elif may_nest and isinstance(argument, Absent):
                argument = next(iter(self.objects_for(routine, parameter.name, may_nest=False)), argument)
            arguments.append(argument)
        return Instance(kind, tuple(arguments))

    def _argument(self, constructor: Routine, parameter: inspect.Parameter) -> Any:
        """The first row that fits says what it is given. UNKNOWN leaves it and the rest to their defaults."""
        hint, is_needed = next(iter(hinted_roles(parameter.name)), None), parameter.default is parameter.empty
        passed = self.passed(constructor, parameter.name)
        known = passed or ([] if is_needed else [portable(parameter.default)])
        depths = [value for value in passed if type(value) is int]
        table = [
            (hint is Role.LEFT and (depths or is_needed), max(depths, default=FULL_DEPTH)),
            (hint is Role.MARK and all(map(_could_be_player, known)), Role.MARK),
            (known, known[0] if known and is_plain(known[0]) else UNKNOWN),
            (hint in (Role.ROW, Role.COL), Role.SIZE),
            (hint in (Role.BOARD, Role.OTHER, Role.SIZE, Role.K), hint),
            (True, Absent(parameter.name)),
        ]
        return next(value for applies, value in table if applies)

    def _holds_a_board(self, instance: Instance) -> bool:
        return any(map(recognise, attributes(self.sample(instance)).values()))

    def _values(self) -> Iterator[tuple[str, Any]]:
        """All that may be a board, with its name: globals, attributes, expressions, and what set-ups leave."""
        yield from self._globals()
        for kind in self.outline.classes:
            holder = self.sample(self.instance(kind))
            yield from attributes(holder).items()
            for routine in self.set_ups(kind):
                yield routine.short, self.attempt(partial(find(self.program, routine.name), holder))
                yield from attributes(holder).items()
        yield from self._expressions()
        for routine in self.set_ups(None):
            sides = [next(iter(self.passed(routine, name)), self.side) for name in routine.needed]
            yield routine.short, self.attempt(partial(find(self.program, routine.name), *sides))
            yield from self._globals()

    def _globals(self) -> Iterator[tuple[str, Any]]:
        for name, value in list(self.program.names.items()):
            if not name.startswith("__"):
                yield from ((str(place[-1]), inner) for place, inner in variables(self.program, (name,), value))

    def _expressions(self) -> Iterator[tuple[str, Any]]:
        own = {routine.short for routine in self.outline.routines} | set(self.outline.classes)
        for node in self.outline.nodes:
            if isinstance(node, ast.Call):  # `check([[...]])`, in a test or a demonstration
                yield from ((callee(node), self.evaluate(given)) for given in node.args if isinstance(given, ast.List))
            elif isinstance(node, ast.Assign | ast.AnnAssign) and isinstance(node.value, _MAKERS_OF_BOARDS):
                target = node.targets[0] if isinstance(node, ast.Assign) else node.target
                parts = list(ast.walk(node.value))
                if not isinstance(target, ast.Subscript) and own.isdisjoint(map(callee, parts)):
                    names = {part.id for part in parts if isinstance(part, ast.Name)}
                    unbound = names - vars(builtins).keys() - self.program.names.keys()
                    sizes = {name: self._size_around(node, name) for name in unbound if Role.SIZE in hinted_roles(name)}
                    yield last_name(target), self.evaluate(node.value, sizes)

    def _size_around(self, node: ast.AST, name: str) -> Any:
        """What the file passes for a size that is a parameter of the function around this node."""
        functions = {holder.name for holder, _ in self.outline.around(node) if isinstance(holder, ast.FunctionDef)}
        routines = [routine for routine in self.outline.routines if routine.short in functions]
        return next((value for routine in routines for value in self.passed(routine, name)), self.side)

    def _declared(self, name: str, value: Any) -> Iterator[Declared]:
        for grid in recognise(value):
            cells = [grid.leaves[place] for place in grid.places]
            counts = Counter(cells)
            is_numbered = len(counts) == len(cells) and grid.outer != "tuple"
            marks = [leaf for leaf in counts if leaf not in BLANKS]
            marks += [-1] if 1 in counts and -1 in counts else []
            if len(counts) == 1 or (is_numbered and (grid.outer != "str" or "".join(cells).isdigit())):
                yield Declared(name, grid, empty=True)
            elif len(counts) <= 3 and marks:
                self.marks_seen += [(marks[0], marks[1])] if len(marks) > 1 else []
                yield from [Declared(name, grid.with_blank(blank), False) for blank in BLANKS if blank in counts][:1]


def _could_be_player(value: Any) -> bool:
    return value < 3 if isinstance(value, int) else value is None or isinstance(value, Member) or len(str(value)) < 3
