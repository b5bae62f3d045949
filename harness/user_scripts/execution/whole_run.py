"""Running a whole program, game loop and all, for a user of ours and with a hook on each of its functions."""

import ast
import pickle
import random
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import CodeType
from typing import Any

from harness.user_scripts.execution import definitions
from harness.user_scripts.execution.program import Loader
from harness.user_scripts.execution.step_limit import Halt, OutOfSteps
from harness.user_scripts.execution.stubs import Stub
from harness.user_scripts.execution.users import User

_MOST_TICKS = 40_000


class WholeRun(Loader, ABC):
    def __init__(self, filename: str, user: User) -> None:
        super().__init__(Path(filename))
        self.builtins |= {"input": user.input, "raw_input": user.input, "__hook__": self.hook, "__tick__": self.tick}
        self.user = user
        self.ticks = 0
        """Calls, and turns of a loop."""

    @abstractmethod
    def hook(self, function: Any) -> Callable[..., Any]:
        """What stands in for a function of the program."""

    def play(self, seed: int) -> None:
        """Until the program ends or fails, or the user has no more to do."""
        arguments = sys.argv
        random.seed(seed)
        Stub.listener, sys.argv = self.user.on_call, [self.program.filename]
        try:
            with suppress(Exception, Halt, SystemExit):
                self.start()
        finally:
            Stub.listener, sys.argv = None, arguments

    def run(self, script: definitions.Script, names: dict[str, Any]) -> None:
        exec(_instrumented(script, script.filename == self.program.filename), names)

    def tick(self) -> None:
        self.ticks += 1
        if self.ticks > _MOST_TICKS:
            raise OutOfSteps


def routine_name(function: Any) -> str:
    return str(function.__qualname__).rpartition("<locals>.")[2]


@cache
def _instrumented(script: definitions.Script, is_main: bool) -> CodeType:
    tree = pickle.loads(pickle.dumps(script.tree))  # several times as fast as deepcopy
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            node.decorator_list.append(ast.copy_location(ast.Name("__hook__", ast.Load()), node))
        elif isinstance(node, ast.While):
            node.body.insert(0, ast.copy_location(ast.Expr(ast.Call(ast.Name("__tick__", ast.Load()), [], [])), node))
        elif is_main and isinstance(node, ast.Compare) and getattr(node.left, "id", "") == "__name__":
            node.left = ast.copy_location(ast.Constant("__main__"), node.left)
    return definitions.compile_body(ast.fix_missing_locations(tree).body, script.filename)
