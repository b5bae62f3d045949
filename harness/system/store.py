"""Finished work, kept under a key. A run's journal and the machine's cache are the two places that keep it."""

import hashlib
import json
import zlib
from contextlib import suppress
from typing import Any, TypeVar

import msgspec

from harness.system.version import __version__

T = TypeVar("T")
Entry = dict[str, Any]


def key_of(*parts: object) -> str:
    """A name for a piece of work that changes with anything that could change its result."""
    return hashlib.sha256(repr((__version__, parts)).encode(errors="backslashreplace")).hexdigest()[:24]


def parse_entry(line: bytes) -> Entry:
    """Empty if the line is no JSON object."""
    with suppress(ValueError, RecursionError):
        if isinstance(entry := json.loads(line), dict):
            return entry
    return {}


def is_intact(entry: Entry) -> bool:
    return "value" in entry and entry.get("crc") == _crc(entry["value"])


def _crc(value: object) -> int:
    return zlib.crc32(json.dumps(value).encode())


class Store:
    """Values are kept as JSON with a checksum. This one keeps nothing; a subclass says where entries go.

    `inputs` stands for whatever the work depends on and its keys leave out.
    """

    def __init__(self, inputs: str = "") -> None:
        self.inputs = inputs
        self.reused = 0

    def recall(self, key: str, kind: type[T]) -> T | None:
        with suppress(KeyError, msgspec.ValidationError):
            value = msgspec.convert(self._read(key + self.inputs), kind)
            self.reused += 1
            return value
        return None

    def record(self, key: str, value: object) -> None:
        plain = msgspec.to_builtins(value)
        self._write({"key": key + self.inputs, "crc": _crc(plain), "value": plain})

    def _read(self, key: str) -> object:
        """Raises KeyError unless there is an intact entry."""
        raise KeyError(key)

    def _write(self, entry: Entry) -> None:
        pass
