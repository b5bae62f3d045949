"""The record of finished work, from which a stopped run goes on. One JSON document a line, only ever appended."""

import hashlib
import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from harness.errors import UsageError
from harness.system.version import __version__

FORMAT = 1
T = TypeVar("T")


def key_of(*parts: object) -> str:
    """A name for a piece of work that changes with anything that could change its result."""
    return hashlib.sha256(repr((__version__, parts)).encode(errors="backslashreplace")).hexdigest()[:24]


@dataclass(frozen=True)
class Invocation:
    """One start of the program on a run: the first, or one with `--resume`."""

    arguments: tuple[str, ...]
    directory: str


@dataclass(frozen=True)
class Contents:
    invocations: list[Invocation]
    finished: dict[str, Any]
    damaged: int
    """How many lines were left out."""


def read(path: Path) -> Contents:
    try:
        entries = [_entry(line) for line in path.read_bytes().splitlines() if line.strip()]
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
    version = entries[0].get("format") if entries else None
    if type(version) is int and version > FORMAT:
        raise UsageError(f"{path} has a newer format than this release reads. Upgrade mnk-harness.")
    if version != FORMAT or not _invocation(entries[0]):
        raise UsageError(f"{path} is damaged, so the run cannot be resumed. Run it again without --resume.")
    invocations = [invocation for entry in entries if (invocation := _invocation(entry))]
    work = [entry for entry in entries if "value" in entry and entry.get("crc") == _crc(entry["value"])]
    finished = {str(entry.get("key")): entry["value"] for entry in work}
    return Contents(invocations, finished, len(entries) - len(invocations) - len(work))


def _entry(line: bytes) -> dict[str, Any]:
    with suppress(ValueError, RecursionError):
        if isinstance(entry := json.loads(line), dict):
            return entry
    return {}


def _invocation(entry: dict[str, Any]) -> Invocation | None:
    with suppress(msgspec.ValidationError):
        return msgspec.convert(entry, Invocation)
    return None


def _crc(value: object) -> int:
    return zlib.crc32(json.dumps(value).encode())


class Journal:
    """With no path, it remembers nothing. `inputs` stands for whatever the work depends on and its keys leave out."""

    def __init__(self, path: Path | None = None, finished: dict[str, Any] | None = None, inputs: str = "") -> None:
        self.path = path
        self.reused = 0
        self._finished, self._inputs = finished or {}, inputs

    def begin(self, invocation: Invocation) -> None:
        self._append({"format": FORMAT, **msgspec.to_builtins(invocation)})

    def recall(self, key: str, kind: type[T]) -> T | None:
        with suppress(KeyError, msgspec.ValidationError):
            value = msgspec.convert(self._finished[key + self._inputs], kind)
            self.reused += 1
            return value
        return None

    def record(self, key: str, value: object) -> None:
        if self.path is not None:
            plain = msgspec.to_builtins(value)
            self._append({"key": key + self._inputs, "crc": _crc(plain), "value": plain})

    def move_to(self, path: Path) -> None:
        assert self.path is not None
        with self._reporting():
            self.path = self.path.replace(path)

    def _append(self, entry: dict[str, object]) -> None:
        if self.path is not None:
            with self._reporting(), self.path.open("a", encoding="ascii") as file:
                # The line break goes first, to end any line that a kill cut short.
                file.write(("\n" if file.tell() else "") + json.dumps(entry))

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise UsageError(f"cannot write {self.path}: {error.strerror}") from None
