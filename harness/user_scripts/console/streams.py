"""The standard streams of a script that runs in this process, and the means to stop it."""

import ctypes
import io
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from harness.system import heartbeat
from harness.user_scripts.console.program import MOST_OUTPUT
from harness.user_scripts.execution.step_limit import Halt

_POLL_SECONDS = 0.05


class Stopped(Halt):
    """The player has nothing more to type."""


class Hung(Halt):
    """The script neither ends nor asks for input."""


class Watchdog:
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

    def restart_after_fork(self, patience: float) -> None:
        """A fork has no other threads."""
        self._patience, self._lock, self._done = patience, threading.Lock(), threading.Event()
        self.__enter__()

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
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(self._thread, ctypes.py_object(Hung))


class Terminal(io.RawIOBase):
    """The script's standard streams. Reading from it hands the turn to the typist."""

    def __init__(self, typist: Callable[[str], str | None], watchdog: Watchdog) -> None:
        self.is_stopped = False
        self.lines_read = 0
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
            raise Hung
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
            raise Stopped
        self.lines_read += 1
        data = f"{line}\n".encode()
        buffer[: len(data)] = data
        return len(data)
