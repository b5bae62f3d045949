"""A Python script or notebook, run as `__main__` inside this process. A game costs about a millisecond."""

import ast
import builtins
import ctypes
import inspect
import io
import os
import random
import sys
import tempfile
import threading
import time
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, chdir, contextmanager, nullcontext
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from harness.system import heartbeat
from harness.user_scripts.console.cosmetics import STAND_INS
from harness.user_scripts.console.program import MOST_OUTPUT, CannotPlay, Screen, State
from harness.user_scripts.execution import definitions, source
from harness.user_scripts.execution.importing import Importer
from harness.user_scripts.execution.step_limit import Halt, Needed

_POLL_SECONDS = 0.05
_SURROUNDINGS = OSError, ImportError, EOFError, MemoryError, SyntaxError, UnicodeError
"""Errors that may come of where and how we run the script."""


class _Stopped(Halt):
    """The player has nothing more to type."""


class _Hung(Halt):
    pass


class Script:
    """`around` is given the script's fresh globals, and is entered for the length of each run."""

    def __init__(
        self, path: Path, around: Callable[[dict[str, Any]], AbstractContextManager[object]] = nullcontext
    ) -> None:
        self.path = path.resolve()
        self.files = {str(self.path)}
        """The script, and those modules beside it that it has imported."""
        self._around = around
        self._compiled: dict[Path, CodeType] = {}

    def clock(self) -> float:
        return time.process_time()

    def run(self, typist: Callable[[str], str | None], seed: int, patience: float) -> Screen | None:
        watchdog = _Watchdog(patience)
        terminal = _Terminal(typist, watchdog)
        with tempfile.TemporaryDirectory() as scratch, chdir(scratch), terminal.attached(self.path.name):
            try:
                with watchdog:
                    self._execute(Path(scratch), seed)
            except Needed as needed:
                raise CannotPlay(f"it needs {needed}") from None
            except _SURROUNDINGS as error:
                raise CannotPlay(f"it {_raised(error)}") from None
            except _Stopped:
                return None
            except _Hung as error:
                return Screen(terminal.take(), State.HUNG, place=self._place(error))
            except SystemExit as error:
                return Screen(terminal.take() + (error.code if isinstance(error.code, str) else ""), State.EXITED)
            except (Exception, KeyboardInterrupt) as error:
                return Screen(terminal.take(), State.CRASHED, _raised(error), self._place(error))
            finally:
                if terminal.failure:
                    raise terminal.failure
            return None if terminal.is_stopped else Screen(terminal.take(), State.EXITED)

    def _execute(self, scratch: Path, seed: int) -> None:
        def fill(path: Path, module: ModuleType) -> None:
            # What it saves next to its own file must land in the scratch folder.
            vars(module).update(__builtins__=names, __file__=str(scratch / path.name))
            if inspect.iscoroutine(pending := eval(self._code(path), vars(module))):
                pending.close()
                raise Needed("a notebook's event loop")

        def import_(name: str, *arguments: Any, **options: Any) -> Any:
            return STAND_INS.get(name) or importer(name, *arguments, **options)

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

    def _code(self, path: Path) -> CodeType:
        if path not in self._compiled:
            tree = definitions.LetHaltThrough().visit(source.parse(source.read(path), str(path)))
            with warnings.catch_warnings(action="ignore"):
                flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
                self._compiled[path] = compile(tree, str(path), "exec", flags=flags, dont_inherit=True)
            self.files.add(str(path))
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


_EXTRA_BUILTINS = {"display": print, "breakpoint": lambda: None}


def _raised(error: BaseException) -> str:
    return f"raised {traceback.format_exception_only(error)[-1].strip()[:200]}"


class _Watchdog:
    """Interrupts this thread once the script has computed for too long without asking for input."""

    def __init__(self, patience: float) -> None:
        self._patience = patience
        self._thread = ctypes.c_ulong(threading.get_ident())
        self._lock = threading.Lock()
        self._done = threading.Event()
        self._since: float | None = None

    def __enter__(self) -> None:
        threading.Thread(target=self._watch, daemon=True).start()
        self.start()

    def __exit__(self, *exception: object) -> None:
        self._done.set()
        self.stop()

    def start(self) -> None:
        self._since = time.process_time()

    def stop(self) -> None:
        with self._lock:
            self._since = None

    def _watch(self) -> None:
        while not self._done.wait(_POLL_SECONDS):
            with self._lock:
                if self._since is not None and time.process_time() - self._since > self._patience:
                    self._since = time.process_time()
                    heartbeat.beat()
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(self._thread, ctypes.py_object(_Hung))


class _Terminal(io.RawIOBase):
    """The script's standard streams. Reading from it hands the turn to the typist."""

    def __init__(self, typist: Callable[[str], str | None], watchdog: _Watchdog) -> None:
        self.is_stopped = False
        self.failure: Exception | None = None
        """An error of the typist's, which must not pass for one of the script's."""
        self._typist = typist
        self._watchdog = watchdog
        self._output = bytearray()

    @contextmanager
    def attached(self, name: str) -> Iterator[None]:
        before = sys.stdin, sys.stdout, sys.stderr, sys.argv, sys.getrecursionlimit()
        stream: Any = self
        sys.stdin = io.TextIOWrapper(io.BufferedReader(stream), "utf-8")
        sys.stdout = sys.stderr = io.TextIOWrapper(stream, "utf-8", "replace", write_through=True)
        sys.argv = [name]
        try:
            with warnings.catch_warnings(action="ignore"):
                yield
        finally:
            sys.stdin, sys.stdout, sys.stderr, sys.argv, depth = before
            sys.setrecursionlimit(depth)

    def take(self) -> str:
        output = self._output.decode(errors="replace")
        self._output.clear()
        return output

    def readable(self) -> bool:
        return True

    writable = readable

    def close(self) -> None:
        """A script that wraps the streams anew drops the old wrappers, which would close this."""

    def write(self, data: Any) -> int:
        self._output += data
        if len(self._output) > MOST_OUTPUT:
            raise _Hung
        return len(data)

    def readinto(self, buffer: Any) -> int:
        self._watchdog.stop()
        try:
            line = None if self.is_stopped else self._typist(self.take())
        except Exception as error:
            line, self.failure = None, error
        self._watchdog.start()
        if line is None:
            self.is_stopped = True
            raise _Stopped
        data = f"{line}\n".encode()
        buffer[: len(data)] = data
        return len(data)
