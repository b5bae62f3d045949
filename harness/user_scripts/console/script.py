"""A Python script or notebook, run as `__main__` inside this process. A game costs about a millisecond."""

import ast
import builtins
import os
import random
import shutil
import sys
import tempfile
import time
import traceback
from collections.abc import Callable
from contextlib import AbstractContextManager, chdir, nullcontext, suppress
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from harness.user_scripts.console import notebook, slips
from harness.user_scripts.console.cosmetics import STAND_INS, StandIn
from harness.user_scripts.console.program import BYTES_KEPT_OF_A_HANG, Screen, State
from harness.user_scripts.console.streams import Hung, Stopped, Terminal, Watchdog
from harness.user_scripts.execution import definitions, source
from harness.user_scripts.execution.importing import Importer
from harness.user_scripts.execution.safe_builtins import NEVER_IMPORTED
from harness.user_scripts.execution.step_limit import Halt, Needed
from harness.user_scripts.execution.stubs import Stub

_EXTRA_BUILTINS = {"display": print, "breakpoint": lambda: None}
_SURROUNDINGS = OSError, ImportError, EOFError, MemoryError, SyntaxError, UnicodeError
"""Errors that may come of where and how we run the script."""
_NEEDS_A_STUB = "it needs a package that is never run during a check"


class Script:
    """`around` is given the script's fresh globals, and is entered for the length of each run."""

    def __init__(
        self, path: Path, around: Callable[[dict[str, Any]], AbstractContextManager[object]] = nullcontext
    ) -> None:
        self.path = path.resolve()
        self.files = {str(self.path)}
        """The script, and those modules beside it that it has imported."""
        self.watchdog = Watchdog(0)
        """That of the latest run."""
        self._around = around
        self._scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self._trees: list[ast.Module] = []
        self._compiled: dict[Path, list[tuple[CodeType, int | None]]] = {}

    def clock(self) -> float:
        return time.process_time()

    @property
    def has_written_files(self) -> bool:
        return bool(os.listdir(self._scratch.name))

    def run(self, typist: Callable[[str], str | None], seed: int, patience: float) -> Screen | None:
        self.watchdog = Watchdog(patience)
        terminal, scratch = Terminal(typist, self.watchdog), self._scratch.name
        with chdir(scratch), terminal.attached(self.path.name):
            try:
                with self.watchdog:
                    self._execute(Path.cwd(), seed, terminal)
            except Needed as needed:
                return Screen(terminal.take(), State.EXITED, obstacle=f"it needs {needed}")
            except _SURROUNDINGS as error:
                raised = _raised(error).replace(f"{self.path.parent}{os.sep}", "")
                return Screen(terminal.take(), State.EXITED, obstacle=f"it {raised}")
            except Stopped:
                return None
            except Hung as error:
                return Screen(terminal.take()[-BYTES_KEPT_OF_A_HANG:], State.HUNG, place=self._place(error))
            except SystemExit as error:
                return Screen(terminal.take() + (error.code if isinstance(error.code, str) else ""), State.EXITED)
            except (Exception, KeyboardInterrupt) as error:
                if Stub.__name__ in _raised(error) or StandIn.__name__ in _raised(error):
                    return Screen(terminal.take(), State.EXITED, obstacle=_NEEDS_A_STUB)
                is_a_slip = slips.is_a_slip(error, self._trees, has_read=terminal.lines_read > 0)
                return Screen(terminal.take(), State.CRASHED, _raised(error), self._place(error), is_a_slip=is_a_slip)
            finally:
                _empty(scratch)
                if terminal.failure:
                    raise terminal.failure
            return None if terminal.is_stopped else Screen(terminal.take(), State.EXITED)

    def _execute(self, scratch: Path, seed: int, terminal: Terminal) -> None:
        def fill(path: Path, module: ModuleType) -> None:
            # What it saves next to its own file must land in the scratch folder.
            vars(module).update(__builtins__=names, __file__=str(scratch / path.name))
            for code, reads_of_a_game in self._parts(path):
                before = terminal.lines_read
                try:
                    exec(code, vars(module))
                except Exception:
                    if reads_of_a_game is None or terminal.lines_read > before:
                        raise
                if reads_of_a_game is not None and terminal.lines_read - before >= reads_of_a_game:
                    return

        def import_(name: str, *arguments: Any, **options: Any) -> Any:
            module = STAND_INS.get(name) or importer(name, *arguments, **options)
            if isinstance(module, Stub) and name.partition(".")[0] not in NEVER_IMPORTED:
                raise ModuleNotFoundError(f"No module named {name!r}")  # a stub could swallow what it prints
            return module

        importer, main = Importer(self.path, fill), ModuleType("__main__")
        names = {**vars(builtins), **_EXTRA_BUILTINS, "exit": sys.exit, "quit": sys.exit, definitions.HALT: Halt}
        names |= {"__import__": import_, "open": self._opener(scratch)}
        random.seed(seed)
        if numpy_random := sys.modules.get("numpy.random"):
            numpy_random.seed(seed % 2**32)
        ours, sys.modules["__main__"] = sys.modules["__main__"], main
        try:
            with self._around(vars(main)):
                importer.load(self.path, main)
        finally:
            sys.modules["__main__"] = ours

    def _parts(self, path: Path) -> list[tuple[CodeType, int | None]]:
        """A script is one part. A notebook has one a cell, and a cell that fails unasked stops no other."""
        if path not in self._compiled:
            tree = definitions.LetHaltThrough().visit(source.parse(source.read(path), str(path)))
            is_notebook = path.suffix.lower() == ".ipynb"
            self._compiled[path] = [
                (
                    compile(part, str(path), "exec", dont_inherit=True),
                    notebook.reads_of_a_game(part) if is_notebook else None,
                )
                for part in (notebook.cells(path, tree) if is_notebook else [tree])
            ]
            self.files.add(str(path))
            self._trees.append(tree)
        return self._compiled[path]

    def _opener(self, scratch: Path) -> Callable[..., Any]:
        """`open`, which writes only in the scratch folder, and reads what is not there from beside the script."""

        def open_(file: Any, mode: str = "r", *arguments: Any, **options: Any) -> Any:
            if isinstance(file, str | Path):
                path, writes = Path(os.path.abspath(file)), set(mode) & set("wax+")
                if writes and not path.is_relative_to(scratch):
                    file, mode = os.devnull, mode.replace("x", "w")
                elif not writes and path.is_relative_to(scratch) and not path.exists():
                    file = self.path.parent / path.relative_to(scratch)
            return open(file, mode, *arguments, **options)

        return open_

    def _place(self, error: BaseException) -> tuple[str, int] | None:
        frames = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
        return next((frame for frame in reversed(frames) if frame[0] in self.files), None)


def _empty(folder: str) -> None:
    """The folder itself stays, as a checkpoint may be waiting in it."""
    for each in Path(folder).iterdir():
        with suppress(OSError):
            shutil.rmtree(each) if each.is_dir() else each.unlink()


def _raised(error: BaseException) -> str:
    return f"raised {traceback.format_exception_only(error)[-1].strip()[:200]}"
