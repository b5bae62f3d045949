"""The audit hook that keeps a user's code inside its workspace. It guards against accidents, and is no sandbox."""

import copy
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial, wraps
from pathlib import Path
from typing import Any

from harness.system.paths import is_library
from harness.user_scripts.execution.workspace import Workspace, is_within

HALT = "__halt__"
"""The name of `Halt` among the builtins of a script. No other code has it."""
_WRITES = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
_CHANGES: dict[str, tuple[str, tuple[tuple[int, int | None], ...]]] = {
    "os.remove": ("remove", ((0, 1),)),
    "os.rmdir": ("remove", ((0, 1),)),
    "shutil.rmtree": ("remove", ((0, 1),)),
    "os.rename": ("rename", ((0, 2), (1, 3))),
    "os.mkdir": ("create", ((0, 2),)),
    "os.symlink": ("create", ((1, 2),)),
    "os.link": ("link", ((0, 2), (1, 3))),
    "os.chmod": ("change", ((0, 2),)),
    "os.chown": ("change", ((0, 3),)),
    "os.utime": ("change", ((0, 3),)),
    **dict.fromkeys(("os.truncate", "os.chflags", "os.setxattr", "os.removexattr"), ("change", ((0, None),))),
}
"""For each of Python's audit events: a verb, and which arguments are a path and the descriptor of its folder."""
_LEAVE_A_LINKS_TARGET = "remove", "rename", "create"
_READS = "os.listdir", "os.scandir", "os.chdir", "ctypes.dlopen"
_STARTS = "os.system", "os.exec", "os.posix_spawn", "os.spawn", "os.startfile", "subprocess.Popen"
_EVENTS = frozenset(("open", "sqlite3.connect", *_CHANGES, *_READS, *_STARTS))
_HARMLESS = os.devnull, "/dev/tty", "/dev/stdout", "/dev/stderr"
_SHARED_MEMORY = "/dev/shm"


class Refused(PermissionError):
    """Its message is a clause that says what the code tried."""


class Guard:
    """The rules for the code of one workspace."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.is_entered = False
        """All that this process does is now the code's doing."""
        self.is_script = True
        """A file that is written for our interface may start programs, such as a compiler."""
        self.tried = ""
        """The latest thing that was refused, as a clause."""

    @contextmanager
    def entered(self) -> Iterator[None]:
        """Start from the files as they were handed in."""
        self.undo()
        if self.is_entered:
            os.chdir(self.workspace.working_folder)
            yield
            return
        with self.workspace.visited():
            self.is_entered = True
            try:
                yield
            finally:
                self.is_entered = False

    def undo(self) -> None:
        if self.workspace.changed:
            _close_logs(self.workspace.folder)
            self.workspace.restore()

    def check(self, event: str, arguments: tuple[Any, ...]) -> None:
        if self.workspace.is_copying or not (self.is_entered or _is_called_by_a_script()):
            return
        if event == "open":
            self._check_open(*arguments)
        elif event == "sqlite3.connect":
            self._check_database(os.fsdecode(arguments[0]))
        elif event in _CHANGES:
            verb, places = _CHANGES[event]
            for path, folder in places:
                self._check_change(verb, arguments[path], None if folder is None else arguments[folder])
        elif event in _READS:
            self._check_read(arguments[0] or ".")
        elif self.is_script:
            self._refuse("start another program")

    def _check_open(self, path: Any, mode: str | None, flags: int) -> None:
        if isinstance(path, int) or os.fsdecode(path) in _HARMLESS:
            return
        if flags & _WRITES:
            self._check_change("write to", path, None)
        else:
            self._check_read(path)

    def _check_database(self, name: str) -> None:
        path, _, options = name.removeprefix("file:").partition("?") if name.startswith("file:") else (name, "", "")
        if path not in ("", ":memory:") and "mode=memory" not in options:
            self._check_open(path, None, os.O_RDONLY if "mode=ro" in options else os.O_RDWR)

    def _check_read(self, path: Any) -> None:
        if not isinstance(path, int):
            self.workspace.fetch(_located(path, None))

    def _check_change(self, verb: str, path: Any, folder: int | None) -> None:
        place = _located(path, folder, follows_link=verb not in _LEAVE_A_LINKS_TARGET)
        if self.workspace.folder in place.parents:
            if verb != "create" or not os.path.isdir(self.workspace.original(str(place))):
                self.workspace.fetch(place)
            if verb != "create" or not os.path.lexists(place):
                self.workspace.changed.add(place)
            if verb in ("remove", "rename") and os.path.lexists(place):
                self.workspace.removed.add(place)
        elif not self._is_a_cache(place) and not (verb == "create" and os.path.lexists(place)):
            self._refuse(f"{verb} {place.name or place} outside the copy of its folder")

    def is_its_own_doing(self, error: BaseException) -> bool:
        """It misses a file that it removed itself, or trips over one that it made, as it would on any machine."""
        if not isinstance(error, FileNotFoundError | FileExistsError) or not error.filename:
            return False
        place = _located(self.workspace.working_folder / os.fsdecode(error.filename), None)
        return place in (self.workspace.removed if isinstance(error, FileNotFoundError) else self.workspace.changed)

    def _is_a_cache(self, place: Path) -> bool:
        is_compiled_library = "__pycache__" in place.parts and is_library(str(place))
        return is_compiled_library or any(map(place.is_relative_to, (_SHARED_MEMORY, *(_workers_caches or ()))))

    def note(self, deed: str) -> None:
        self.tried = f"it tried to {deed}, which a check does not allow"

    def _refuse(self, deed: str) -> None:
        self.note(deed)
        raise Refused(self.tried)


_active: Guard | None = None
_admitted: set[Path | None] = set()
_workers_caches: tuple[str, ...] | None = None


def active() -> Guard | None:
    return _active


def take_over_process(caches: Iterable[str]) -> None:
    """In a worker: once a user's code is admitted, guard all that this process does. It may write in `caches`."""
    global _workers_caches
    _workers_caches = tuple(map(os.path.realpath, caches))


def is_in_a_worker() -> bool:
    return _workers_caches is not None


def admit(file: Path | None, own: Iterable[Path] = (), needed: Callable[[], Iterable[Path]] = tuple) -> Guard:
    """The guard of a workspace that holds a copy of this file. A worker keeps one workspace for all its code."""
    global _active
    if _active is None or not (is_in_a_worker() or file in _admitted):
        _install()
        _admitted.clear()
        _active = Guard(Workspace(own))
    if file not in _admitted:
        _admitted.add(file)
        files = [file, *needed()] if file else []
        if file:
            _active.workspace.add(file, files)
        if is_in_a_worker():
            _keep_deepcopy_fast(files)
            _active.workspace.move_in()
            _active.is_entered = True
    return _active


def is_own(path: Path) -> bool:
    """Is it no classmate's?"""
    return _active is None or is_within(path, _active.workspace.own)


def original(path: str) -> str:
    """The real path for one in the copy."""
    return _active.workspace.original(path) if _active else path


def shown(text: str) -> str:
    """A message, without the path of the workspace."""
    return _active.workspace.shown(text) if _active else text


def refusal_behind(error: BaseException | None) -> Refused | None:
    """A library or the code may raise an error of its own in place of ours."""
    while error and not isinstance(error, Refused):
        error = error.__context__
    return error if isinstance(error, Refused) else None


@cache
def _install() -> None:
    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if event in _EVENTS and _active:
            _active.check(event, arguments)

    sys.addaudithook(hook)
    if is_in_a_worker():  # each of these reaches a file in a way that no audit event tells in full
        import dbm

        os.open = _opening(os.open)
        vars(dbm)["open"] = partial(_open_dbm, dbm.open)


def _keep_deepcopy_fast(files: list[Path]) -> None:
    """Each call of `id` is an audit event, which makes `deepcopy` three times as slow under any hook.

    The default hash tells objects apart just as well, unless the code puts keys of its own into the memo.
    """
    with suppress(OSError):
        calls_id = any(re.search(rb"\bid\(", file.read_bytes()) for file in files if file.suffix in (".py", ".ipynb"))
        vars(copy)["id"] = id if calls_id or not files or vars(copy).get("id") is id else object.__hash__


def _opening(plain: Callable[..., int]) -> Callable[..., int]:
    """The event of `os.open` leaves out `dir_fd`, so it is given the whole path."""

    @wraps(plain)
    def open_(path: Any, flags: int, mode: int = 0o777, *, dir_fd: int | None = None) -> int:
        if dir_fd is not None and flags & _WRITES:
            return plain(_located(path, dir_fd, follows_link=False), flags, mode)
        return plain(path, flags, mode, dir_fd=dir_fd)

    if plain in os.supports_dir_fd:
        os.supports_dir_fd.add(open_)
    return open_


def _open_dbm(plain: Callable[..., Any], file: Any, flag: str = "r", mode: int = 0o666) -> Any:
    """`shelve` keeps its files with this, and a C library opens them."""
    sys.audit("open", file, None, os.O_RDONLY if flag == "r" else os.O_RDWR)
    return plain(file, flag, mode)


def _located(path: Any, folder: int | None, *, follows_link: bool = True) -> Path:
    """Where a path or a descriptor really leads."""
    if isinstance(path, int):
        return _path_of(path)
    whole = os.path.join("" if folder is None or folder < 0 else _path_of(folder), os.fsdecode(path))
    head, name = os.path.split(whole)
    if follows_link or name in ("", ".", ".."):
        return Path(os.path.realpath(whole))
    return Path(os.path.realpath(head), name)


def _path_of(descriptor: int) -> Path:
    if sys.platform == "darwin":
        import fcntl

        return Path(os.fsdecode(fcntl.fcntl(descriptor, fcntl.F_GETPATH, bytes(1024)).rstrip(b"\0")))
    return Path(os.path.realpath(f"/proc/self/fd/{descriptor}"))


def _is_called_by_a_script() -> bool:
    """In the user's own process, a script's function may be called at any time after it was loaded."""
    frame: Any = sys._getframe()
    while frame and HALT not in frame.f_builtins:
        frame = frame.f_back
    return frame is not None


def _close_logs(folder: Path) -> None:
    """`logging` outlives a run, and would go on writing to the files of an earlier one."""
    if logging := sys.modules.get("logging"):
        for logger in logging.root, *logging.root.manager.loggerDict.values():
            for handler in [*getattr(logger, "handlers", ())]:
                if Path(getattr(handler, "baseFilename", "")).is_relative_to(folder):
                    logger.removeHandler(handler)
                    with suppress(OSError):
                        handler.close()
