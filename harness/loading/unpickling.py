"""What a pickle from `harness.loading.pickling` calls to rebuild its parts. This runs in a worker."""

import functools
import linecache
import marshal
from collections.abc import Callable
from types import CodeType
from typing import Any


def cached_function(function: Callable[..., object], parameters: dict[str, Any]) -> object:
    """A function under `functools.cache`, with nothing in its cache."""
    return functools.lru_cache(**parameters)(function)


def code_object(marshalled: bytes, lines: list[str]) -> CodeType:
    """`lines` are the source of code that has no file, such as a notebook's cell."""
    code: CodeType = marshal.loads(marshalled)
    if lines:
        linecache.cache[code.co_filename] = (0, None, lines, code.co_filename)
    return code
