"""The one way to run a script or a notebook: its definitions alone, or the whole program, with hooks."""

import ast
import builtins
import pickle
import random
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from itertools import cycle, groupby
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from harness.user_scripts.execution import definitions, guard, safe_builtins, source
from harness.user_scripts.execution.console import Console
from harness.user_scripts.execution.definitions import ParsedFile, Step
from harness.user_scripts.execution.importing import Importer, new_module
from harness.user_scripts.execution.program import Globals, Program
from harness.user_scripts.execution.step_limit import Halt, Needed, OutOfSteps, StepLimit
from harness.user_scripts.execution.stubs import UNSET, Stub
from harness.user_scripts.execution.users import User

_STEPS_PER_STATEMENT = 3_000_000
_COSTLY_STEPS = 100_000
_MOST_TICKS = 40_000
_FEWEST_MOVES = 3
"""A notebook's cell that reads so many lines, beyond its plain questions, has played a game."""
_settled: dict[Step, dict[str, Any]] = {}
"""What each costly statement bound, so that a table is built once however often its file is loaded."""


def load(path: Path) -> Program:
    """Raise SyntaxError or OSError if the file cannot be read. A statement that fails is passed over."""
    runner = Runner(path := path.resolve())
    runner.define()
    if runner.is_spoilt:
        (runner := Runner(path)).define()
    return runner.program


class Runner:
    """One run, from the files as they were handed in. Code keeps its real file name, and `__file__` is the copy's."""

    def __init__(self, path: Path, console: Console | None = None) -> None:
        self.path, self.console = path, console or Console()
        self.guard = guard.admit(path)
        self.is_spoilt = False
        """A statement was stopped half way, as a search may be with its moves on the board. No later load runs it."""
        self._main = ModuleType("__main__") if self.console.is_read else new_module(path)
        self.program = Program(Globals(vars(self._main)), partial(load, path), str(path), self.console)
        self._importer = Importer(path, self._fill, is_strict=self.console.is_read)
        self._builtins = safe_builtins.builtins_for(self.console) | {"__import__": self._importer}
        self._is_playing = False
        self._marks = cycle("XO")

    def define(self) -> None:
        """Run the statements that define things, and none that play."""
        with self.guard.entered():
            self._importer.load(self.path, self._main)

    def play(self, seed: int, watcher: "Watcher | None" = None) -> None:
        """Run it all, as the main program. Whatever ends it is raised."""
        self._is_playing = True
        if watcher:
            self._builtins.update(__hook__=watcher.hook, __tick__=watcher.tick)
        random.seed(seed)
        if numpy_random := sys.modules.get("numpy.random"):
            numpy_random.seed(seed % 2**32)
        ours, sys.modules["__main__"] = sys.modules["__main__"], self._main
        try:
            with self.guard.entered(), self.console.attached(str(self.guard.workspace.copy_of(self.path))):
                self._importer.load(self.path, self._main)
        finally:
            sys.modules["__main__"] = ours

    def _fill(self, path: Path, module: ModuleType) -> None:
        plan, names = definitions.plan(*source.read_module(path, self.path)), vars(module)
        self.program.files.add(plan.filename)
        self.program.trees.append(plan.tree)
        if module is not self._main:
            self.program.names.maps.append(names)
        self._importer.undefined |= plan.undefined - self._builtins.keys()
        names.update(__builtins__=self._builtins, __file__=str(self.guard.workspace.copy_of(path)))
        if self._is_playing:
            self._run_cells(_compiled(plan, path, "__hook__" in self._builtins, module is self._main), names)
        else:
            self._run_definitions(plan, names)

    def _run_cells(self, cells: list[tuple[CodeType, int | None]], names: dict[str, Any]) -> None:
        """A notebook is run no further than its game, and a cell that fails unasked stops no other."""
        missing: ImportError | None = None
        for code, reads_of_a_game in cells:
            before = self.console.asked
            try:
                exec(code, names)
            except Exception as error:
                if missing and isinstance(error, NameError) and self.console.asked > before:
                    raise missing from None
                if reads_of_a_game is None or self.console.asked > before:
                    raise
                missing = missing or (error if isinstance(error, ImportError) else None)
            if reads_of_a_game is not None and self.console.asked - before >= reads_of_a_game:
                return
        if missing and not self.console.asked:
            raise missing

    def _run_definitions(self, plan: ParsedFile, names: dict[str, Any]) -> None:
        for step in plan.steps:
            if not (step.only_if_new and step.binds <= names.keys()):
                self._execute(step, names)
        for name in plan.bound - names.keys() - vars(builtins).keys():
            names[name] = Stub(f"`{name}`, which {UNSET}")

    def _execute(self, step: Step, names: dict[str, Any]) -> None:
        """Run one statement. If it fails, what it would have bound is a stub that says why."""
        if step in _settled:
            names.update(_settled[step])
            return
        self.program.asked |= step.binds if step.asks else set()
        limit, lacking = StepLimit(self.program.files), ""
        for reply in (next(self._marks), "3") if step.asks else ("",):  # a prompt is for a mark, a name or a size
            self.console.reset(reply)
            if not (lacking := _attempt(step, names, limit)):
                break
        names.update({name: Stub(lacking) for name in step.binds - names.keys() if lacking})
        if limit.steps > (_COSTLY_STEPS if step.assigns else _STEPS_PER_STATEMENT):
            _settled[step] = {name: names[name] for name in step.binds if name in names}
            self.is_spoilt |= limit.steps > _STEPS_PER_STATEMENT


class Watcher:
    """Runs a program for a user of ours, with `hook` standing in for each of its functions."""

    def __init__(self, filename: str, user: User) -> None:
        self._runner = Runner(Path(filename), Console(user.input))
        self.program, self.user = self._runner.program, user
        self.ticks = 0
        """Calls, and turns of a loop."""

    def hook(self, function: Any) -> Callable[..., Any]:
        """Is given each function as it is defined."""
        raise NotImplementedError

    def play(self, seed: int) -> None:
        """Until the program ends or fails, or the user has no more to do."""
        Stub.listener = self.user.on_call
        try:
            with suppress(Exception, Halt, SystemExit):
                self._runner.play(seed, self)
        finally:
            Stub.listener = None

    def tick(self) -> None:
        self.ticks += 1
        if self.ticks > _MOST_TICKS:
            raise OutOfSteps


def routine_name(function: Any) -> str:
    return str(function.__qualname__).rpartition("<locals>.")[2]


def _attempt(step: Step, names: dict[str, Any], limit: StepLimit) -> str:
    try:
        limit.run(partial(exec, step.code, names), _STEPS_PER_STATEMENT)
    except OutOfSteps:
        return f"the result of line {step.line}, which does not finish"
    except Needed as needed:
        return str(needed)
    except (Exception, Halt, SystemExit) as error:
        if refusal := guard.refusal_behind(error):
            return f"the result of line {step.line}, where {refusal}"
        return guard.shown(f"the result of line {step.line}, which stopped with {type(error).__name__}: {error}")
    return ""


@cache
def _compiled(plan: ParsedFile, path: Path, is_hooked: bool, is_main: bool) -> list[tuple[CodeType, int | None]]:
    """A script is one part. A notebook has one for each cell, with the number of lines that it reads in a game."""
    tree = _hooked(plan.tree, is_main) if is_hooked else plan.tree
    compiled = partial(definitions.compile_body, filename=plan.filename, is_lenient=is_hooked)
    if not source.is_notebook(path):
        return [(compiled(tree.body), None)]
    cell_of = source.cell_numbers(path)
    cells = [list(body) for _, body in groupby(tree.body, lambda node: cell_of[node.lineno - 1])]
    return [(compiled(cell), _FEWEST_MOVES + sum(map(_is_a_question, cell))) for cell in cells]


def _is_a_question(node: ast.stmt) -> bool:
    return isinstance(node, ast.Assign) and "input(" in ast.unparse(node)


def _hooked(original: ast.Module, is_main: bool) -> ast.Module:
    tree: ast.Module = pickle.loads(pickle.dumps(original))  # several times as fast as deepcopy
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            node.decorator_list.append(ast.copy_location(ast.Name("__hook__", ast.Load()), node))
        elif isinstance(node, ast.While):
            node.body.insert(0, ast.copy_location(ast.Expr(ast.Call(ast.Name("__tick__", ast.Load()), [], [])), node))
        elif is_main and isinstance(node, ast.Compare) and getattr(node.left, "id", "") == "__name__":
            node.left = ast.copy_location(ast.Constant("__main__"), node.left)
    return ast.fix_missing_locations(tree)
