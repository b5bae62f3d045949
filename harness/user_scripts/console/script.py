"""A Python script or notebook as a program to type into. It runs in this process, so a game costs a millisecond."""

import ast
import os
import re
import time
import traceback
import typing
from pathlib import Path

from harness.system import scratch
from harness.user_scripts.console.program import BYTES_KEPT_OF_A_HANG, Playable, Screen, State, Typist
from harness.user_scripts.execution import guard
from harness.user_scripts.execution.console import Console
from harness.user_scripts.execution.importing import MissingModule
from harness.user_scripts.execution.runner import Runner
from harness.user_scripts.execution.step_limit import Halt, Needed, OutOfSteps, WantsInput, Watchdog
from harness.user_scripts.execution.stubs import Stub

_SURROUNDINGS = OSError, ImportError, EOFError, MemoryError, SyntaxError, UnicodeError
"""Errors that may come of where and how we run the script."""
_NEEDS_A_STUB = "it needs a package that is never run during a check"
_GIVEN_ELSEWHERE = {"raw_input", "xrange", "unicode", "basestring", "long", "reduce", "get_ipython", *typing.__all__}
"""By Python 2, a notebook or LeetCode. So may any name be by `import *`, from a package that we stand in for."""
_WRONG_CALL = re.compile(r"(positional|keyword) argument|'(function|method|module)' object|non-iterable function")


class Script(Playable):
    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        self._watchdog = Watchdog(0)

    def clock(self) -> float:
        return time.process_time()

    def run(self, typist: Typist, seed: int, patience: float) -> Screen | None:
        failures: list[Exception] = []

        def type_line(output: str) -> str | None:
            self._watchdog.stop()
            self.ignored_refusal = self.ignored_refusal or runner.guard.tried
            try:
                return typist(output)
            except Exception as error:  # it must not pass for one of the script's
                failures.append(error)
                return None
            finally:
                self._watchdog.start()

        self._watchdog = Watchdog(patience)
        runner = Runner(self.path, Console(type_line, is_read=True))
        runner.guard.tried = ""
        try:
            with self._watchdog:
                runner.play(seed)
            last = None if runner.console.is_stopped else Screen(runner.console.take(), State.EXITED)
        except (Exception, Halt, SystemExit, KeyboardInterrupt) as error:
            last = _ending(runner, error)
        if last and runner.guard.tried:
            if last.state is not State.EXITED:
                last = Screen(last.text, State.EXITED, obstacle=runner.guard.tried)
            elif not last.obstacle:
                self.ignored_refusal = self.ignored_refusal or runner.guard.tried
        runner.guard.undo()  # a fork ends here, and its parent does not know what it wrote
        if failures:
            raise failures[0]
        return last


def _ending(runner: Runner, error: BaseException) -> Screen | None:
    text = guard.shown(runner.console.take())
    if isinstance(error, scratch.TemporaryFolderFull) or scratch.is_for_lack_of_room(error):
        raise scratch.TemporaryFolderFull
    if isinstance(error, WantsInput):
        return None
    if isinstance(error, SystemExit):
        return Screen(text + (error.code if isinstance(error.code, str) else ""), State.EXITED)
    if not runner.guard.is_its_own_doing(error) and (obstacle := _obstacle(runner, error)):
        return Screen(text, State.EXITED, obstacle=obstacle)
    frames = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    place = next((frame for frame in reversed(frames) if frame[0] in runner.program.files), None)
    if isinstance(error, OutOfSteps):
        return Screen(text[-BYTES_KEPT_OF_A_HANG:], State.HUNG, place=place)
    is_a_slip, may_be_a_refusal = _is_a_slip(runner, error), type(error) in (ValueError, AssertionError)
    return Screen(text, State.CRASHED, _raised(error), place, is_a_slip=is_a_slip, may_be_a_refusal=may_be_a_refusal)


def _obstacle(runner: Runner, error: BaseException) -> str:
    """Why it ended, if the cause may be where and how we run it."""
    if refusal := guard.refusal_behind(error):
        return str(refusal)
    if isinstance(error, Needed | MissingModule):
        return f"it needs {error}"
    if isinstance(error, _SURROUNDINGS):
        return f"it {_raised(error)}".replace(f"{runner.path.parent}{os.sep}", "")
    return _NEEDS_A_STUB if Stub.__name__ in _raised(error) else ""  # as in "unsupported operand: 'Stub'"


def _raised(error: BaseException) -> str:
    return f"raised {guard.shown(traceback.format_exception_only(error)[-1].strip())[:200]}"


def _is_a_slip(runner: Runner, error: BaseException) -> bool:
    """Once it has read a line, a name may be unset only because that answer was none of those that it expects."""
    if not isinstance(error, NameError):
        return isinstance(error, TypeError) and bool(_WRONG_CALL.search(str(error)))
    nodes = [node for tree in runner.program.trees for node in ast.walk(tree)]
    if error.name in _GIVEN_ELSEWHERE or any(isinstance(node, ast.alias) and node.name == "*" for node in nodes):
        return False
    uses = {type(node.ctx) for node in nodes if isinstance(node, ast.Name) and node.id == error.name}
    return not runner.console.asked or uses == {ast.Load}
