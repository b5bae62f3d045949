"""The record of finished work, from which a stopped run goes on. One JSON document a line, only ever appended."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from harness import __version__
from harness.errors import UsageError

FORMAT = 1
T = TypeVar("T")


def key_of(*parts: object) -> str:
    """A name for a piece of work that changes with anything that could change its result."""
    return hashlib.sha256(repr((__version__, parts)).encode(errors="backslashreplace")).hexdigest()[:24]


def read(path: Path) -> tuple[list[str], dict[str, Any]]:
    """The run's arguments and its finished work. A line that a kill cut short is left out."""
    entries = []
    try:
        for line in path.read_bytes().splitlines():
            with suppress(ValueError):
                entries.append(json.loads(line))
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
    entries = [entry for entry in entries if isinstance(entry, dict)]
    if not entries or type(entries[0].get("format")) is not int or not isinstance(entries[0].get("arguments"), list):
        raise UsageError(f"{path} is damaged, so the run cannot be resumed. Run it again without --resume.")
    if entries[0]["format"] > FORMAT:
        raise UsageError(f"{path} has a newer format than this release reads. Upgrade mnk-harness.")
    finished = {
        entry["key"]: entry["value"] for entry in entries if isinstance(entry.get("key"), str) and "value" in entry
    }
    return [str(argument) for argument in entries[0]["arguments"]], finished


class Journal:
    """With no path, it remembers nothing."""

    def __init__(self, path: Path | None = None, finished: dict[str, Any] | None = None) -> None:
        self._path, self._finished = path, finished or {}
        self.reused = 0

    def open_with(self, arguments: list[str]) -> None:
        self._append({"format": FORMAT, "arguments": arguments})

    def recall(self, key: str, kind: type[T]) -> T | None:
        with suppress(KeyError, msgspec.ValidationError):
            value = msgspec.convert(self._finished[key], kind)
            self.reused += 1
            return value
        return None

    def record(self, key: str, value: object) -> None:
        self._append({"key": key, "value": msgspec.to_builtins(value)})

    def _append(self, entry: dict[str, object]) -> None:
        if self._path is not None:
            try:
                with self._path.open("a", encoding="ascii") as file:
                    file.write(
                        f"\n{json.dumps(entry)}"
                    )  # the line break goes first, to end any line that was cut short
            except OSError as error:
                raise UsageError(f"cannot write {self._path}: {error.strerror}") from None
