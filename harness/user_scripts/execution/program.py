"""Loading the definitions of a file, and of its siblings, without playing its game."""

import ast
import builtins
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import Enum
from functools import partial
from itertools import cycle
from pathlib import Path
from types import ModuleType
from typing import Any

from harness.user_scripts.execution import definitions, safe_builtins, source
from harness.user_scripts.execution.step_limit import Halt, Needed, OutOfSteps, StepLimit
from harness.user_scripts.execution.stubs import UNSET, Stub

_STEPS_PER_STATEMENT = 3_000_000
_endless: set[definitions.Step] = set()
"""Statements that ran out of steps, so that the next load need not wait for them again."""


@dataclass
class Program:
    """The user's definitions, ready to be called."""

    names: dict[str, Any]
    again: Callable[[], "Program"]
    """Makes a copy with nothing cached."""
    filename: str
    console: safe_builtins.Console = field(default_factory=safe_builtins.Console)
    trees: list[ast.Module] = field(default_factory=list)
    files: set[str] = field(default_factory=set)
    """Where the user's code lies."""
    asked: set[str] = field(default_factory=set)
    """The globals that hold our reply to a prompt."""
    _at_start: dict[str, Any] | None = None

    def rewind(self) -> None:
        """Put back the plain globals, such as `winner` and `game_over`, as they were before the first call."""
        if self._at_start is None:
            plain = (int, str, float, Enum, Stub, type(None))
            self._at_start = {name: value for name, value in self.names.items() if isinstance(value, plain)}
        self.names.update(self._at_start)


def load(path: Path) -> Program:
    """Raise SyntaxError or OSError if the file cannot be read. A statement that fails is passed over."""
    path = path.resolve()
    module = _new_module(path)
    program = Program(vars(module), partial(load, path), str(path))
    _Loader(program, path.parent).run(path, module)
    return program


def _new_module(path: Path) -> ModuleType:
    module = ModuleType(f"_foreign_{path.stem}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module  # dataclasses and pickle look a class's module up there
    return module


class _Loader:
    def __init__(self, program: Program, folder: Path) -> None:
        self._program = program
        self._folder = folder
        self._modules: dict[Path, ModuleType] = {}
        self._builtins = safe_builtins.builtins_for(program.console) | {
            "__import__": self._import,
            definitions.HALT: Halt,
        }
        self._marks = cycle("XO")

    def run(self, path: Path, module: ModuleType) -> None:
        plan = definitions.plan(source.read(path), str(path))
        self._modules[path] = module
        self._program.files.add(str(path))
        self._program.trees.append(plan.tree)
        names = vars(module)
        names["__builtins__"] = self._builtins
        for step in plan.steps:
            if not (step.only_if_new and step.binds <= names.keys()) and (cause := self._execute(step, names)):
                unknown = plan.used - plan.bound - vars(builtins).keys() - self._builtins.keys()
                lost = unknown if step.star_import else step.binds
                names.update({name: Stub(cause) for name in lost - names.keys()})
        for name in plan.bound - names.keys() - vars(builtins).keys():
            names[name] = Stub(f"`{name}`, which {UNSET}")

    def _execute(self, step: definitions.Step, names: dict[str, Any]) -> str:
        """Run one statement. If it fails, return what code that needs its result is lacking."""
        if step in _endless:
            return f"the result of line {step.line}, which does not finish"
        cause = ""
        self._program.asked |= step.binds if step.asks else set()
        for reply in (next(self._marks), "3") if step.asks else ("",):  # a prompt is for a mark, a name or a size
            self._program.console.reset(reply)
            try:
                StepLimit(self._program.files).run(partial(exec, step.code, names), _STEPS_PER_STATEMENT)
            except OutOfSteps:
                _endless.add(step)
                return self._execute(step, names)
            except Needed as needed:
                cause = str(needed)
            except (Exception, Halt, SystemExit) as error:
                cause = f"the result of line {step.line}, which stopped with {type(error).__name__}: {error}"
            else:
                return ""
        return cause

    def _import(self, name: str, scope: Any = None, _: Any = None, wanted: Sequence[str] = (), level: int = 0) -> Any:
        top = name.partition(".")[0]
        if level or top not in sys.stdlib_module_names:
            origin = Path((scope or {}).get("__file__", self._program.filename))
            for folder in [origin.parents[level - 1]] if level else self._roots(top):
                if sibling := self._sibling(folder, name.split(".") if name else [], wanted or ()):
                    return sibling
        missing = Stub(f"the package `{top}`, which " + _why_absent(top))
        if not level and top not in safe_builtins.NEVER_IMPORTED:
            try:
                return safe_builtins.tamed(builtins.__import__(name, None, None, wanted or ()))
            except ImportError:
                pass
        if "*" in (wanted or ()):
            missing.needed()
        return missing

    def _roots(self, top: str) -> list[Path]:
        """Where an absolute import may point: beside the file, or at a package that the file is in."""
        return [self._folder, *(folder.parent for folder in (self._folder, self._folder.parent) if folder.name == top)]

    def _sibling(self, folder: Path, parts: list[str], wanted: Sequence[str]) -> ModuleType | None:
        chain = [self._module(folder.joinpath(*parts[: depth + 1])) for depth in range(len(parts))] or [
            self._module(folder)
        ]
        if None in chain:
            return None
        for parent, part, child in zip(chain, parts[1:], chain[1:], strict=False):
            setattr(parent, part, child)
        for name in wanted:
            if not hasattr(chain[-1], name) and (inner := self._module(folder.joinpath(*parts, name))):
                setattr(chain[-1], name, inner)
        return chain[-1] if wanted else chain[0]

    def _module(self, stem: Path) -> ModuleType | None:
        for path in stem.with_name(f"{stem.name}.py"), stem / "__init__.py":
            if path.is_file():
                if path not in self._modules:
                    self.run(path, _new_module(path))
                return self._modules[path]
        if stem.is_dir() and any(stem.glob("*.py")):
            return self._modules.setdefault(stem, ModuleType(stem.name))
        return None


def _why_absent(package: str) -> str:
    return "is never run during a check" if package in safe_builtins.NEVER_IMPORTED else "is not installed"
