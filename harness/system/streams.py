"""Standard streams that may be closed, full, or read by a program that has gone."""

import errno
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from typing import Any, TextIO


class OutputFailed(Exception):
    """Not an OSError, which rich would turn into exit status 1."""


class Output:
    """A text stream that drops what it cannot write, so that work goes on and its exit status stays true."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._error: OSError | None = None
        self.stops_the_work = False
        """The first write that fails raises OutputFailed."""
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")  # a narrow terminal encoding must not end a run

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    @property
    def problem(self) -> str | None:
        """Why output was lost. A reader that has left had all it wanted, and is no problem."""
        closed_pipe = (errno.EPIPE, errno.EINVAL) if sys.platform == "win32" else (errno.EPIPE,)
        return None if self._error is None or self._error.errno in closed_pipe else self._error.strerror

    def write(self, text: str) -> int:
        self._attempt("write", text)
        return len(text)

    def flush(self) -> None:
        self._attempt("flush")

    def _attempt(self, method: str, *arguments: str) -> None:
        try:
            getattr(self._stream, method)(*arguments)
        except OSError as error:
            self._error = self._error or error
            with open(os.devnull, "wb") as nowhere:  # what is still buffered would fail again at exit
                os.dup2(nowhere.fileno(), self._stream.fileno())
            if self.stops_the_work:
                raise OutputFailed from error


@contextmanager
def guarded() -> Iterator[Output]:
    """Put an `Output` in place of standard output and of standard error. Yields the first."""
    for name, mode in ("stdin", "r"), ("stdout", "w"), ("stderr", "w"):
        if getattr(sys, name) is None:  # it was closed. This takes its number, and fails each write in the same way
            setattr(sys, name, os.fdopen(os.open(os.devnull, os.O_RDONLY), mode))
    output, errors = Output(sys.stdout), Output(sys.stderr)
    with redirect_stdout(output), redirect_stderr(errors):
        try:
            yield output
        finally:
            with suppress(OutputFailed):
                output.flush()
            errors.flush()
