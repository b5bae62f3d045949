"""The files that a user's code really read: its modules, data, shared libraries and programs.

Finished work is good for as long as these are unchanged.
"""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import lru_cache
from importlib.util import source_from_cache
from pathlib import Path
from typing import Any

from harness.loading.dependencies import digest
from harness.system.paths import is_library
from harness.user_scripts.execution import guard

_INSTALLED = {"site-packages", "dist-packages"}
_NOT_FILES = "/dev/", "/proc/", "/sys/"
_ABSENT, _CHANGED = "absent", "changed while in use"
_FILES_OF_EVENT: dict[str, Callable[..., Iterable[object]]] = {
    "open": lambda path, mode, flags: () if flags & (os.O_WRONLY | os.O_CREAT) else [path],
    "import": lambda name, extension_file, *_: [extension_file],
    "ctypes.dlopen": lambda path: [path],
    "sqlite3.connect": lambda path: [path],
    "subprocess.Popen": lambda program, words, folder, *_: [
        Path(os.fsdecode(folder or ""), os.fsdecode(word)) for word in ([program] if isinstance(words, str) else words)
    ],
}
"""Python's audit events."""

current: ContextVar[dict[str, str] | None] = ContextVar("inputs", default=None)


@contextmanager
def recording() -> Iterator[dict[str, str]]:
    """A stamp for each file that the block's workers read, added as each is closed. It slows them, so time nothing."""
    files: dict[str, str] = {}
    token = current.set(files)
    try:
        yield files
    finally:
        current.reset(token)


def are_unchanged(files: Mapping[str, str]) -> bool:
    return all(_stamp(path, _state(path)) == stamp for path, stamp in files.items())


def collect(log: Path, files: dict[str, str]) -> None:
    """Add what a worker's `trace` wrote."""
    with suppress(FileNotFoundError):
        for entry in os.fsdecode(log.read_bytes()).split("\0")[:-1]:
            state, _, path = entry.partition(":")
            stamp = _stamp(path, state) if state == _state(path) else _CHANGED
            files[path] = stamp if files.get(path, stamp) == stamp else _CHANGED


def trace(log: Path, ignored: tuple[str, ...]) -> None:
    """From now on, write down each file as this process opens it, so that the list outlives a crash."""
    descriptor, seen = os.open(log, os.O_WRONLY | os.O_CREAT | getattr(os, "O_BINARY", 0)), set[str]()

    def note(name: object) -> None:
        if not isinstance(name, str | bytes | os.PathLike) or not _is_input(os.path.abspath(os.fsdecode(name))):
            return
        if (path := guard.original(os.path.abspath(os.fsdecode(name)))) not in seen:
            seen.add(path)
            path = source_from_cache(path) if os.path.dirname(path).endswith("__pycache__") else path
            if not path.startswith((*ignored, *_NOT_FILES)) and _counts(path) and not os.path.isdir(path):
                os.write(descriptor, os.fsencode(f"{_state(path)}:{path}\0"))

    def on_event(event: str, arguments: tuple[Any, ...]) -> None:
        if event in _FILES_OF_EVENT:
            with suppress(OSError, ValueError, TypeError):  # it would pass for a fault of the user's
                for name in _FILES_OF_EVENT[event](*arguments):
                    note(name)

    sys.addaudithook(on_event)


def _is_input(path: str) -> bool:
    """A file is none if we only copy it, or if the code has written it itself."""
    rules = guard.active()
    return not rules or not (rules.workspace.is_copying or Path(path) in rules.workspace.changed)


def _counts(path: str) -> bool:
    """One file stands for a whole installed package, as an upgrade writes them all anew."""
    parts = Path(path).parts
    if _INSTALLED.isdisjoint(parts):
        return not is_library(path)
    return parts[-2] in _INSTALLED or (parts[-3] in _INSTALLED and parts[-1] == "__init__.py")


def _state(path: str) -> str:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return _ABSENT
    return f"{status.st_size} {status.st_mtime_ns}"


@lru_cache(4096)
def _stamp(path: str, state: str) -> str:
    """A file of the user's is known by its content, so that saving it again changes nothing."""
    return digest([Path(path)]) if os.path.isfile(path) and not is_library(path) else state
