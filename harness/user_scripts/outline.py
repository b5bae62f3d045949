"""What a program's functions read, write and call. Most of it comes from their bytecode, so it needs no source."""

import ast
import dis
import inspect
import re
from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, TypeVar

from harness.user_scripts.conventions.calls import Place, attributes, find, is_own_object
from harness.user_scripts.execution.definitions import callee, nested_code
from harness.user_scripts.execution.program import Program
from harness.user_scripts.execution.stubs import Stub
from harness.user_scripts.source_outline import SourceOutline, edited
from harness.user_scripts.source_outline import last_name as last_name

_POSITIONAL = (inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD)
_Fact = TypeVar("_Fact")


@dataclass(frozen=True, eq=False)
class Routine:
    name: str
    """`winner` or `Game.winner`."""
    owner: str | None
    """The class whose instance it needs."""
    parameters: dict[int, inspect.Parameter]
    """By position. A method's object is argument 0, and is not among them."""
    code: CodeType
    doc: str

    @property
    def short(self) -> str:
        return self.name.rpartition(".")[2]

    @property
    def words(self) -> str:
        return re.sub(r"(?<=[a-z])(?=[A-Z])", "_", self.short).lower()

    @property
    def arity(self) -> int:
        return len(self.parameters) + bool(self.owner)

    @property
    def needed(self) -> list[str]:
        """The parameters that have no default."""
        return [each.name for each in self.parameters.values() if each.default is each.empty]

    def name_of(self, place: Place) -> str:
        last = place[-1]
        return last if isinstance(last, str) else self.parameters[last].name if last in self.parameters else "self"

    @cached_property
    def instructions(self) -> list[dis.Instruction]:
        return [step for code in nested_code(self.code) for step in dis.get_instructions(code)]

    @cached_property
    def reads(self) -> set[str]:
        return self._named("LOAD_GLOBAL", "LOAD_ATTR", "LOAD_METHOD")

    @cached_property
    def writes(self) -> set[str]:
        return self._named("STORE_GLOBAL", "STORE_ATTR")

    @cached_property
    def mentions(self) -> set[str]:
        """The local variables that it uses."""
        steps = [step for step in self.instructions if "FAST" in step.opname or "DEREF" in step.opname]
        return {name for step in steps for name in _flat(step.argval)}

    @cached_property
    def constants(self) -> list[Any]:
        loaded = [step.argval for step in self.instructions if step.opname.endswith(("_CONST", "_SMALL_INT"))]
        return [value for constant in loaded for value in _flat(constant)]

    def _named(self, *operations: str) -> set[str]:
        return {step.argval for step in self.instructions if step.opname in operations}


def _remembered(method: Callable[["Outline", Routine], _Fact]) -> Callable[["Outline", Routine], _Fact]:
    def recall(outline: "Outline", routine: Routine) -> _Fact:
        if (method, routine) not in outline.facts:
            outline.facts[method, routine] = method(outline, routine)
        return outline.facts[method, routine]  # type: ignore[no-any-return]

    return recall


class Outline(SourceOutline):
    """The outline of a program whose definitions have been run."""

    def __init__(self, program: Program) -> None:
        super().__init__(program.trees)
        self.program = program
        self.routines = list(_routines(program))
        self.classes = [name for name, value in program.names.items() if _is_own_class(program, value)]
        self.facts: dict[object, Any] = {}

    def routine(self, name: str) -> Routine | None:
        return next((routine for routine in self.routines if routine.name == name), None)

    @_remembered
    def reach(self, routine: Routine) -> list[Routine]:
        """It, and all that it may call."""
        found = [routine]
        for caller in found:
            found += [other for other in self.routines if other.short in caller.reads and other not in found]
        return found

    def calls(self, outer: Routine, inner: Routine) -> bool:
        return inner is not outer and inner in self.reach(outer)

    @_remembered
    def reads(self, routine: Routine) -> set[str]:
        return set().union(*(inner.reads for inner in self.reach(routine)))

    @_remembered
    def writes(self, routine: Routine) -> set[str]:
        return set().union(*(inner.writes for inner in self.reach(routine)))

    @_remembered
    def keeps(self, routine: Routine) -> set[str]:
        """The variables that it assigns, and the containers that it changes."""
        return self.writes(routine) | edited(self.inside(routine))

    @_remembered
    def constants(self, routine: Routine) -> list[Any]:
        return [value for inner in self.reach(routine) for value in inner.constants]

    @_remembered
    def inside(self, routine: Routine) -> list[ast.AST]:
        """The source of it and of all that it may call."""
        starts = {(inner.code.co_name, inner.code.co_firstlineno) for inner in self.reach(routine)}
        return [node for start in starts for node in self._bodies.get(start, ())]

    def body(self, routine: Routine) -> list[ast.stmt]:
        """Its own statements; none if there is no source."""
        nodes = self._bodies.get((routine.code.co_name, routine.code.co_firstlineno), [])
        return next((node.body for node in nodes if isinstance(node, ast.FunctionDef)), [])

    def asked_of(self, routine: Routine, variable: str) -> set[str]:
        """The attributes of a variable that it uses."""
        uses = [node for node in self.inside(routine) if isinstance(node, ast.Attribute)]
        return {node.attr for node in uses if getattr(node.value, "id", None) == variable}

    def is_recursive(self, routine: Routine) -> bool:
        """A game that starts the next one is not: it asks the player."""
        callers = [inner for inner in self.reach(routine) if routine.short in inner.reads]
        restarts = "input" in self.reads(routine) or any("mainloop" in inner.reads for inner in callers)
        return routine.short in self.searching or (
            any(not _only_delegates(inner, routine) for inner in callers) and not restarts
        )

    @_remembered
    def searches(self, routine: Routine) -> bool:
        return any(map(self.is_recursive, self.reach(routine)))

    def waits_for_user(self, routine: Routine) -> bool:
        return bool(self.reads(routine) & {"input", "mainloop", "event"})

    @_remembered
    def is_used(self, routine: Routine) -> bool:
        return routine.short in map(last_name, [*self.every(ast.Name), *self.every(ast.Attribute)])

    @_remembered
    def call_sites(self, routine: Routine) -> list[dict[str, ast.expr]]:
        """The arguments, by parameter, of each call from outside the routine and what it calls."""
        name = routine.name.partition(".")[0] if routine.short == "__init__" else routine.short
        calls, names = [node for node in self.every(ast.Call) if callee(node) == name], routine.parameters.values()
        inside = set(self.inside(routine)) if calls else set()
        return [
            {parameter.name: given for parameter, given in zip(names, node.args, strict=False)}
            | {word.arg or "": word.value for word in node.keywords}
            for node in calls
            if node not in inside
        ]

    @cached_property
    def names(self) -> list[str]:
        return [*self.program.names, *(routine.name for routine in self.routines)]

    @cached_property
    def words(self) -> str:
        """The name of the file, and the names and texts in it."""
        texts = (node.value for node in self.every(ast.Constant) if isinstance(node.value, str))
        return " ".join([Path(self.program.filename).name, *self.names, *texts])

    @cached_property
    def changing(self) -> set[str]:
        """The globals and attributes that the game sets: in a function, in a loop, in a menu or from a prompt."""
        names = set().union(*(routine.writes for routine in self.routines if routine.short != "__init__"))
        return names | self.reassigned | self.counters | self.rearranged | self.program.asked | edited(self.nodes)

    @cached_property
    def _bodies(self) -> dict[tuple[str, int], list[ast.AST]]:
        return {
            (node.name, min([node.lineno, *(line.lineno for line in node.decorator_list)])): list(ast.walk(node))
            for node in self.every(ast.FunctionDef)
        }


def variables(
    program: Program, root: Place, value: Any, used: Container[str] | None = None, depth: int = 2
) -> Iterator[tuple[Place, Any]]:
    """A variable and, if it is an object or a class of the user's, those inside it."""
    if isinstance(value, Stub) or not (callable(value) or isinstance(value, ModuleType)):
        yield root, value
    is_class = _is_own_class(program, value)
    if depth and (is_class or is_own_object(program, value)):
        for name, inner in (dict(vars(value)) if is_class else {**vars(type(value)), **attributes(value)}).items():
            is_member = hasattr(type(inner), "__get__") or name.startswith("__")
            if not is_member and (used is None or name in used):
                yield from variables(program, (*root, name), inner, used, depth - 1)


def like_named(places: Iterable[Place]) -> list[list[Place]]:
    """Each set of nine variables that may be the cells of a board, such as `b1` to `b9` or `a1` to `c3`."""
    groups: dict[str, list[Place]] = {}
    for place in places:
        groups.setdefault(re.sub(r"^[a-c](?=\d$)|\d", "", str(place[-1])), []).append(place)
    return [sorted(group, key=str) for group in groups.values() if len(group) == 9]


def _only_delegates(caller: Routine, routine: Routine) -> bool:
    """Is the name that it uses another class's method, or a field, rather than itself?"""
    if caller is not routine:
        return caller.short == routine.short
    steps = caller.instructions
    uses = [(steps[at - 1], step) for at, step in enumerate(steps) if step.argval == routine.short]
    if routine.owner:
        return not any(before.argval == "self" and step.opname.startswith("LOAD") for before, step in uses)
    return "." not in routine.name and not any(step.opname == "LOAD_GLOBAL" for _, step in uses)


def _flat(value: Any) -> list[Any]:
    items = sorted(value, key=repr) if isinstance(value, frozenset) else value
    return [inner for item in items for inner in _flat(item)] if isinstance(value, tuple | frozenset) else [value]


def _is_own_class(program: Program, value: object) -> bool:
    if type(value).__name__ not in ("type", "ABCMeta"):
        return False
    return value.__module__.startswith("_foreign_") or value.__module__ == program.names.get("__name__")


def _routines(program: Program) -> Iterator[Routine]:
    for name, value in list(program.names.items()):
        if _is_own_class(program, value):
            members = {word: member for cls in reversed(value.__mro__[:-1]) for word, member in vars(cls).items()}
            for word, member in members.items():
                is_bound = not isinstance(member, staticmethod | classmethod)
                yield from _routine(program, f"{name}.{word}", name if is_bound else None)
        elif not name.startswith("__"):
            yield from _routine(program, name, None)


def _routine(program: Program, name: str, owner: str | None) -> Iterator[Routine]:
    function = find(program, name)
    if isinstance(function, type | Stub) or not callable(function) or inspect.iscoroutinefunction(function):
        return
    inner = inspect.unwrap(getattr(function, "py_func", None) or getattr(function, "func", function))
    inner = getattr(inner, "__func__", inner if isinstance(inner, FunctionType) else type(inner).__call__)
    if isinstance(inner, FunctionType) and inner.__code__.co_filename in program.files:
        positional = [each for each in inspect.signature(function).parameters.values() if each.kind in _POSITIONAL]
        parameters = dict(list(enumerate(positional))[bool(owner) :])
        yield Routine(name, owner, parameters, inner.__code__, inspect.getdoc(inner) or "")
