"""Loading the definitions of a file, and of its siblings, without playing its game."""

import ast
import builtins
from collections import ChainMap
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import cycle
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any

from harness.user_scripts.execution import definitions, safe_builtins, source
from harness.user_scripts.execution.importing import Importer, new_module
from harness.user_scripts.execution.step_limit import Halt, Needed, OutOfSteps, StepLimit
from harness.user_scripts.execution.stubs import UNSET, Stub

_STEPS_PER_STATEMENT = 3_000_000
_COSTLY_STEPS = 100_000
_settled: dict[definitions.Step, dict[str, Any]] = {}
"""What each costly statement bound, so that a table is built once however often its file is loaded."""


class Globals(ChainMap[str, Any]):
    """The globals of a script and of its siblings. An assignment reaches every module that imported the name."""

    def holders(self, name: str) -> list[Any]:
        scopes = [scope for scope in self.maps if name in scope]
        scopes.sort(key=lambda scope: type(scope[name]) is ModuleType)
        return [scope for scope in scopes if scope[name] is scopes[0][name]] or self.maps[:1]

    def __getitem__(self, name: str) -> Any:
        """`import board` does not hide the class or the variable `board` in that module."""
        value = super().__getitem__(name)
        return self.holders(name)[0][name] if type(value) is ModuleType else value

    def __setitem__(self, name: str, value: Any) -> None:
        for scope in self.holders(name):
            scope[name] = value


@dataclass
class Program:
    """The user's definitions, ready to be called."""

    names: Globals
    again: Callable[[], "Program"]
    """Makes a copy with nothing cached."""
    filename: str
    console: safe_builtins.Console = field(default_factory=safe_builtins.Console)
    trees: list[ast.Module] = field(default_factory=list)
    files: set[str] = field(default_factory=set)
    """Where the user's code lies."""
    asked: set[str] = field(default_factory=set)
    """The globals that hold our reply to a prompt."""
    _at_start: list[dict[str, Any]] = field(default_factory=list)

    def rewind(self) -> None:
        """Bind the globals, such as `winner` and `game_over`, as they were before the first call."""
        self._at_start = self._at_start or [dict(scope) for scope in self.names.maps]
        for scope, before in zip(self.names.maps, self._at_start, strict=False):
            scope.update(before)


def load(path: Path) -> Program:
    """Raise SyntaxError or OSError if the file cannot be read. A statement that fails is passed over."""
    loader = Loader(path)
    loader.start()
    if loader.is_spoilt:
        (loader := Loader(path)).start()
    return loader.program


class Loader:
    def __init__(self, path: Path) -> None:
        self._path = path.resolve()
        self._module, self._importer = new_module(self._path), Importer(self._path, self._enter)
        self.program = Program(Globals(vars(self._module)), partial(load, path), str(self._path))
        hooks = {"__import__": self._import, definitions.HALT: Halt}
        self.builtins = safe_builtins.builtins_for(self.program.console) | hooks
        self._marks = cycle("XO")
        self._undefined: set[str] = set()
        self.is_spoilt = False
        """A statement was stopped half way, as a search may be with its moves on the board. No later load runs it."""

    def start(self) -> None:
        self._importer.load(self._path, self._module)

    def run(self, script: definitions.Script, names: dict[str, Any]) -> None:
        for step in script.steps:
            if not (step.only_if_new and step.binds <= names.keys()):
                self._execute(step, names)
        for name in script.bound - names.keys() - vars(builtins).keys():
            names[name] = Stub(f"`{name}`, which {UNSET}")

    def _enter(self, path: Path, module: ModuleType) -> None:
        script, names = definitions.plan(source.read(path), str(path)), vars(module)
        self.program.files.add(str(path))
        self.program.trees.append(script.tree)
        self.program.names.maps += [names] * (module is not self._module)
        self._undefined |= script.undefined - self.builtins.keys()
        names["__builtins__"] = self.builtins
        self.run(script, names)

    def _execute(self, step: definitions.Step, names: dict[str, Any]) -> None:
        """Run one statement. If it fails, what it would have bound is a stub that says why."""
        if step in _settled:
            names.update(_settled[step])
            return
        self.program.asked |= step.binds if step.asks else set()
        limit, lacking = StepLimit(self.program.files), ""
        for reply in (next(self._marks), "3") if step.asks else ("",):  # a prompt is for a mark, a name or a size
            self.program.console.reset(reply)
            if not (lacking := _attempt(step, names, limit)):
                break
        names.update({name: Stub(lacking) for name in step.binds - names.keys() if lacking})
        if limit.steps > (_COSTLY_STEPS if step.assigns else _STEPS_PER_STATEMENT):
            _settled[step] = {name: names[name] for name in step.binds if name in names}
            self.is_spoilt |= limit.steps > _STEPS_PER_STATEMENT

    def _import(self, name: str, scope: Any = None, _: Any = None, wanted: Sequence[str] = (), level: int = 0) -> Any:
        try:
            return self._importer(name, scope, None, wanted, level)
        except Needed as absent:  # `from tkinter import *` may supply any name that nothing else does
            return SimpleNamespace(**{word: Stub(str(absent), word) for word in self._undefined - scope.keys()})


def _attempt(step: definitions.Step, names: dict[str, Any], limit: StepLimit) -> str:
    try:
        limit.run(partial(exec, step.code, names), _STEPS_PER_STATEMENT)
    except OutOfSteps:
        return f"the result of line {step.line}, which does not finish"
    except Needed as needed:
        return str(needed)
    except (Exception, Halt, SystemExit) as error:
        return f"the result of line {step.line}, which stopped with {type(error).__name__}: {error}"
    return ""
