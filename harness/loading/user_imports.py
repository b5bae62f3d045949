"""Keeping the user's modules and Python's apart. This runs in a worker, or in the user's own test process.

The user's code imports its neighbours as it would under `python mine.py`. We and the libraries never get one of them in
place of a module of our own, and nothing is written beside them.
"""

import builtins
import os
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import spec_from_file_location
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from harness.system.paths import is_library
from harness.user_scripts.execution import guard

_ALIAS = "mnk_neighbour_"
"""Starts the name of a user's module that is called the same as a library's."""
_NUMBA_CACHING = "numba.core.caching"


@contextmanager
def kept_apart() -> Iterator[None]:
    """What is on `sys.path` now counts as the libraries, and whatever is added as the user's."""
    if any(isinstance(finder, _Importer) for finder in sys.meta_path):
        yield
        return
    importer = _Importer()
    importer.install()
    try:
        yield
    finally:
        sys.meta_path.remove(importer)
        builtins.__import__ = importer.plain_import


def keep_apart() -> None:
    """The same, for the rest of this process."""
    _Importer().install()


class _Importer:
    def __init__(self) -> None:
        self.plain_import = builtins.__import__
        self._first_path = set(sys.path)
        self._neighbours: dict[str, ModuleSpec] = {}
        self._names: dict[tuple[str, str], str] = {}

    def install(self) -> None:
        sys.meta_path.insert(sys.meta_path.index(PathFinder), self)
        builtins.__import__ = self._import
        if _NUMBA_CACHING in sys.modules:
            import_module("harness.loading.numba_locator")

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        """The libraries come first, wherever the user's folders stand on `sys.path`."""
        if name in self._neighbours:
            return self._neighbours[name]
        spec = None if path else self._in_libraries(name)
        spec = spec or _find_users(name, path or sys.path)
        if spec and spec.origin and type(spec.loader) is SourceFileLoader and not is_library(spec.origin):
            spec.loader = _WithoutBytecode(name, spec.origin)
        return spec

    def _in_libraries(self, name: str) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, [*filter(self._holds_libraries, sys.path)])
        return spec if spec and spec.origin else None  # any folder would pass for a namespace package

    def _holds_libraries(self, entry: str) -> bool:
        return entry in self._first_path or _is_library(str(entry))

    def _import(
        self,
        name: str,
        globals: Mapping[str, Any] | None = None,
        locals: Mapping[str, Any] | None = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> ModuleType:
        if globals and not level and isinstance(file := globals.get("__file__"), str):
            if (file, name) not in self._names:
                self._names[file, name] = name if _is_library(file) else self._name_meant(name, file, fromlist)
            name = self._names[file, name]
        module = self.plain_import(name, globals, locals, fromlist, level)
        if name == _NUMBA_CACHING:
            import_module("harness.loading.numba_locator")
        return module

    def _name_meant(self, name: str, importer: str, wanted: Sequence[str] | None) -> str:
        """The name under which to import what the user's file means by `name`."""
        top = name.partition(".")[0]
        own = _find_users(top, [entry for entry in sys.path if not self._holds_libraries(entry)])
        if not own or not own.origin or top in ("strategies", "harness", *sys.builtin_module_names):
            return name
        library = self._in_libraries(top)
        if not library or os.path.samefile(library.origin or "", own.origin):
            return name
        if top in sys.stdlib_module_names and not _serves(Path(own.origin), Path(guard.original(importer)), wanted):
            return name
        loader = _WithoutBytecode(_ALIAS + top, own.origin) if type(own.loader) is SourceFileLoader else None
        if spec := spec_from_file_location(_ALIAS + top, own.origin, loader=loader):
            self._neighbours[spec.name] = spec
        return _ALIAS + name


def _find_users(name: str, folders: Sequence[str]) -> ModuleSpec | None:
    """Its code comes from the real file, so that messages name that. A classmate's file is never found."""
    for folder in map(str, folders):
        spec = PathFinder.find_spec(name, [guard.original(folder), folder])
        if spec and spec.origin and (_is_library(spec.origin) or guard.is_own(Path(guard.original(spec.origin)))):
            return spec
    spec = PathFinder.find_spec(name, [guard.original(str(folder)) for folder in folders])
    return None if spec and spec.origin else spec  # a namespace package has no code of its own


class _WithoutBytecode(SourceFileLoader):
    """It writes no `__pycache__`, and trusts none: that would miss an edit of the same size in the same second."""

    def exec_module(self, module: ModuleType) -> None:
        if guard.is_in_a_worker() and (rules := guard.active()):
            module.__file__ = str(copy := rules.workspace.copy_of(Path(guard.original(os.path.abspath(self.path)))))
            rules.workspace.fetch(copy.parent)
        super().exec_module(module)

    def get_code(self, fullname: str) -> CodeType:
        return _compiled(self.get_data(self.path), self.path)


@cache
def _compiled(content: bytes, path: str) -> CodeType:
    return compile(content, path, "exec", dont_inherit=True)


_is_library = cache(is_library)


def _serves(neighbour: Path, importer: Path, wanted: Sequence[str] | None) -> bool:
    """Does it define something that the importer uses? An exercise that was saved as random.py does not."""
    if neighbour.stem == "__init__" or "*" in (wanted or ()) or not importer.is_file():
        return neighbour != importer
    used = {name.encode() for name in wanted} if wanted else set(re.findall(rb"\.(\w+)", importer.read_bytes()))
    defined = re.findall(rb"^(?:def |class |(?=\w+ *[:=]))(\w+)", neighbour.read_bytes(), re.MULTILINE)
    return neighbour != importer and not used.isdisjoint(defined)
