"""What this machine has already worked out, one entry a file. Any trouble with the folder only costs time."""

import hashlib
import json
import os
import platform
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, wraps
from pathlib import Path
from typing import ParamSpec, TypeVar, get_type_hints

import platformdirs

from harness.system.paths import HARNESS, OWN_MODULES, STRATEGIES
from harness.system.store import Entry, Store, is_intact, key_of, parse_entry

FORMAT = 1
MOST_BYTES = 100 * 2**20
_BYTES_BETWEEN_PRUNINGS = MOST_BYTES // 10
_LEAST_FILE_BYTES = 4096
_ENTRY_NAMES = "[0-9a-f]" * 24 + "*.json"

P = ParamSpec("P")
T = TypeVar("T")


class Cache(Store):
    """Its keys also cover our own source, Python, the installed packages and the machine, so a folder may be shared."""

    is_fresh = False
    """Recall nothing. What is worked out is still recorded."""
    _unpruned_bytes = _BYTES_BETWEEN_PRUNINGS

    def __init__(self, inputs: str = "") -> None:
        super().__init__(key_of(inputs, _installation()))
        root = os.environ.get("MNK_HARNESS_CACHE") or platformdirs.user_cache_dir("mnk-harness", appauthor=False)
        self.folder = Path(os.path.expanduser(root), f"format-{FORMAT}")

    def _read(self, key: str) -> object:
        file, entry = self.folder / f"{key}.json", {}
        with suppress(OSError):
            if not Cache.is_fresh and file.is_file():
                entry = parse_entry(file.read_bytes())
                os.utime(file)
        if entry.get("key") != key or not is_intact(entry):
            raise KeyError(key)
        return entry["value"]

    def _write(self, entry: Entry) -> None:
        """Two writers at once can only spoil the checksum, so there is no lock."""
        file, content = self.folder / f"{entry['key']}.json", json.dumps(entry).encode()
        with suppress(OSError):
            self.folder.mkdir(parents=True, exist_ok=True)
            file.unlink(missing_ok=True)
            file.write_bytes(content)
            Cache._unpruned_bytes += max(len(content), _LEAST_FILE_BYTES)
            if Cache._unpruned_bytes >= _BYTES_BETWEEN_PRUNINGS:
                Cache._unpruned_bytes = 0
                self._prune()

    def _prune(self) -> None:
        """Remove the entries that were used longest ago."""
        room = MOST_BYTES - _BYTES_BETWEEN_PRUNINGS
        files = {file: file.lstat() for file in self.folder.glob(_ENTRY_NAMES)}
        for file in sorted(files, key=lambda file: -files[file].st_mtime):
            room -= max(files[file].st_size, _LEAST_FILE_BYTES)
            if room < 0:
                file.unlink(missing_ok=True)


def cached(function: Callable[P, T]) -> Callable[P, T]:
    """Keep a pure function's results in the cache, under the `repr` of its arguments.

    They are read back as its return annotation says, which may be any type that msgspec converts.
    """

    @wraps(function)
    def wrapper(*args: P.args, **kwargs: P.kwargs) -> T:
        store, key = Cache(), key_of(function.__module__, function.__qualname__, args, kwargs)
        value: T | None = store.recall(key, get_type_hints(function)["return"])
        if value is None:
            store.record(key, value := function(*args, **kwargs))
        return value

    return wrapper


@contextmanager
def fresh(is_wanted: bool) -> Iterator[None]:
    """While it lasts, no thread of this process recalls anything from the cache."""
    before, Cache.is_fresh = Cache.is_fresh, Cache.is_fresh or is_wanted
    try:
        yield
    finally:
        Cache.is_fresh = before


def source_digest() -> str:
    """A hash of our own code and data, the same in any copy. Other files at the top of `strategies` are the user's."""
    built_in = [*(STRATEGIES / f"{name}.py" for name in OWN_MODULES), *STRATEGIES.glob("*/**/*.*")]
    files = {file.relative_to(HARNESS.parent).as_posix(): file for file in (*HARNESS.rglob("*.py"), *built_in)}
    hasher = hashlib.sha256()
    for name in sorted(name for name in files if name.endswith((".py", ".npz")) and "/." not in name):
        with suppress(OSError):
            hasher.update(name.encode() + files[name].read_bytes().replace(b"\r\n", b"\n"))
    return hasher.hexdigest()


@cache
def _installation() -> str:
    packages = sorted({found.name for folder in sys.path for found in Path(folder).glob("*.dist-info")})
    return key_of(source_digest(), sys.version, packages, platform.node(), platform.machine())
