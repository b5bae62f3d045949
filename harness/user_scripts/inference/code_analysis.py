"""What a program's functions read, write and call. It comes from their bytecode, so it needs no source."""

import ast
import dis
import inspect
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from types import CodeType, FunctionType
from typing import Any

from harness.user_scripts.conventions.calls import find
from harness.user_scripts.execution.program import Program

_POSITIONAL = (inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD)


@dataclass(frozen=True, eq=False)
class Routine:
    name: str
    """`winner` or `Game.winner`."""
    owner: str | None
    """The class whose instance it needs."""
    parameters: tuple[inspect.Parameter, ...]
    code: CodeType
    doc: str

    @property
    def short(self) -> str:
        return self.name.rpartition(".")[2]

    @property
    def words(self) -> str:
        return re.sub(r"(?<=[a-z])(?=[A-Z])", "_", self.short).lower()

    @cached_property
    def instructions(self) -> list[dis.Instruction]:
        return [step for code in _nested(self.code) for step in dis.get_instructions(code)]

    def named(self, *operations: str) -> set[str]:
        return {step.argval for step in self.instructions if step.opname in operations}

    @cached_property
    def reads(self) -> set[str]:
        return self.named("LOAD_GLOBAL", "LOAD_ATTR", "LOAD_METHOD")

    @cached_property
    def writes(self) -> set[str]:
        return self.named("STORE_GLOBAL", "STORE_ATTR")

    @cached_property
    def mentions(self) -> set[str]:
        """The local variables that it uses."""
        steps = [step for step in self.instructions if "FAST" in step.opname or "DEREF" in step.opname]
        return {name for step in steps for name in _flat(step.argval)}

    @cached_property
    def constants(self) -> list[Any]:
        loaded = [step.argval for step in self.instructions if step.opname.endswith(("_CONST", "_SMALL_INT"))]
        return [inner for it in loaded for inner in (sorted(it, key=repr) if isinstance(it, frozenset) else _flat(it))]


class Outline:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.routines = list(_routines(program))
        self.classes = [name for name, value in program.names.items() if _is_own_class(program, value)]
        self._reach: dict[Routine, list[Routine]] = {}

    def reach(self, routine: Routine) -> list[Routine]:
        """It, and all that it may call."""
        if routine not in self._reach:
            found = self._reach[routine] = [routine]
            for caller in found:
                found += [other for other in self.routines if other.short in caller.reads and other not in found]
        return self._reach[routine]

    def calls(self, outer: Routine, inner: Routine) -> bool:
        return inner is not outer and inner in self.reach(outer)

    def reads(self, routine: Routine) -> set[str]:
        return set().union(*(inner.reads for inner in self.reach(routine)))

    def writes(self, routine: Routine) -> set[str]:
        return set().union(*(inner.writes for inner in self.reach(routine)))

    def constants(self, routine: Routine) -> list[Any]:
        return [value for inner in self.reach(routine) for value in inner.constants]

    def is_recursive(self, routine: Routine) -> bool:
        return any(
            routine.short in inner.reads and not _only_delegates(inner, routine) for inner in self.reach(routine)
        )

    def searches(self, routine: Routine) -> bool:
        return any(map(self.is_recursive, self.reach(routine)))

    @cached_property
    def nodes(self) -> list[ast.AST]:
        return [node for tree in self.program.trees for node in ast.walk(tree)]

    @cached_property
    def changing(self) -> set[str]:
        """The globals and attributes that change during a game."""
        names = set().union(*(routine.writes for routine in self.routines if routine.short != "__init__"))
        for node in self.nodes:
            if isinstance(node, ast.Call) and getattr(node.func, "attr", "") in (
                "remove",
                "append",
                "pop",
                "add",
                "clear",
            ):
                names.add(last_name(node.func.value))  # type: ignore[attr-defined]
            elif isinstance(node, ast.AugAssign):
                names.add(last_name(node.target))
        loops = [node for tree in self.program.trees for top in tree.body for node in _top_level_loops(top)]
        stored = [node for loop in loops for node in ast.walk(loop) if isinstance(getattr(node, "ctx", 0), ast.Store)]
        return names | {last_name(node) for node in stored if not isinstance(node, ast.Subscript)}

    @cached_property
    def rebound(self) -> set[str]:
        """The globals that the top level sets in more than one place, as a menu does."""
        tops = [top for tree in self.program.trees for top in tree.body if isinstance(top, ast.Assign | ast.If)]
        names = [it for top in tops for it in ast.walk(top) if isinstance(it, ast.Name)]
        stored = Counter(it.id for it in names if isinstance(it.ctx, ast.Store))
        return {name for name, times in stored.items() if times > 1}

    @cached_property
    def edited(self) -> set[str]:
        """The containers whose items are assigned."""
        return {last_name(it) for it in self.nodes if isinstance(it, ast.Subscript) and isinstance(it.ctx, ast.Store)}

    @cached_property
    def counters(self) -> set[str]:
        return {last_name(node.target) for node in self.nodes if isinstance(node, ast.AugAssign)} | {
            last_name(node.targets[0])
            for node in self.nodes
            if isinstance(node, ast.Assign) and isinstance(node.value, ast.BinOp)
            if last_name(node.targets[0]) == last_name(node.value.left)
        }

    def call_sites(self, routine: Routine) -> list[dict[str, ast.expr]]:
        """The arguments, by parameter, of each call from outside the routine and what it calls."""
        name = routine.name.partition(".")[0] if routine.short == "__init__" else routine.short
        inside = {line for inner in self.reach(routine) for _, _, line in inner.code.co_lines()}
        names = [parameter.name for parameter in routine.parameters]
        return [
            dict(zip(names, node.args, strict=False)) | {word.arg or "": word.value for word in node.keywords}
            for node in self._calls.get(name, [])
            if node.lineno not in inside
        ]

    @cached_property
    def _calls(self) -> dict[str, list[ast.Call]]:
        calls: dict[str, list[ast.Call]] = {}
        for node in self.nodes:
            if isinstance(node, ast.Call):
                calls.setdefault(last_name(node.func), []).append(node)
        return calls


def last_name(node: ast.AST) -> str:
    """`board` for `board`, `self.board` and `board[0]`."""
    if isinstance(node, ast.Subscript):
        return last_name(node.value)
    return str(getattr(node, "id", None) or getattr(node, "attr", ""))


def _only_delegates(caller: Routine, routine: Routine) -> bool:
    """Is the name that it uses another class's method, or a field, rather than itself?"""
    if caller is not routine:
        return False
    steps = caller.instructions
    uses = [(steps[at - 1], step) for at, step in enumerate(steps) if step.argval == routine.short]
    if routine.owner:
        return not any(before.argval == "self" and step.opname.startswith("LOAD") for before, step in uses)
    return "." not in routine.name and not any(step.opname == "LOAD_GLOBAL" for _, step in uses)


def _top_level_loops(node: ast.AST) -> Iterator[ast.AST]:
    if isinstance(node, ast.While | ast.For):
        yield node
    elif isinstance(node, ast.If | ast.Try):
        for inner in node.body:
            yield from _top_level_loops(inner)


def _flat(value: Any) -> list[Any]:
    return [inner for item in value for inner in _flat(item)] if isinstance(value, tuple) else [value]


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def _is_own_class(program: Program, value: object) -> bool:
    if type(value).__name__ not in ("type", "ABCMeta"):
        return False
    return value.__module__.startswith("_foreign_") or value.__module__ == program.names.get("__name__")


def _routines(program: Program) -> Iterator[Routine]:
    for name, value in list(program.names.items()):
        if _is_own_class(program, value):
            members = {member: it for cls in reversed(value.__mro__[:-1]) for member, it in vars(cls).items()}
            for member, it in members.items():
                bound = not isinstance(it, staticmethod | classmethod)
                yield from _routine(program, f"{name}.{member}", name if bound else None)
        elif not name.startswith("__"):
            yield from _routine(program, name, None)


def _routine(program: Program, name: str, owner: str | None) -> Iterator[Routine]:
    function = find(program, name)
    if isinstance(function, type) or not callable(function) or type(function).__name__ == "Stub":
        return
    inner = inspect.unwrap(getattr(function, "py_func", None) or getattr(function, "func", function))
    inner = getattr(inner, "__func__", inner if isinstance(inner, FunctionType) else type(inner).__call__)
    if isinstance(inner, FunctionType) and inner.__code__.co_filename in program.files:
        parameters = [it for it in inspect.signature(function).parameters.values() if it.kind in _POSITIONAL]
        yield Routine(name, owner, tuple(parameters[bool(owner) :]), inner.__code__, inspect.getdoc(inner) or "")
