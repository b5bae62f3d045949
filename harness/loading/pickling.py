"""Packing a class or function that is in memory, so that a worker can run it."""

import functools
import inspect
import io
import linecache
import marshal
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from types import CodeType, FrameType, ModuleType
from typing import Any

import cloudpickle

from harness.errors import UsageError
from harness.loading import native, sources
from harness.loading.contestant import Code
from harness.system.paths import is_library

NO_FILE = "<interactive>"
_CACHED_FUNCTION = type(functools.cache(len))


def pack(thing: Callable[..., object]) -> Code:
    """By reference where a worker can safely import its module, and otherwise by value."""
    import_path = tuple(dict.fromkeys(os.path.abspath(entry) for entry in sys.path))
    buffer = io.BytesIO()
    with ExitStack() as stack:
        for module in _out_of_reach(import_path):
            cloudpickle.register_pickle_by_value(module)
            stack.callback(cloudpickle.unregister_pickle_by_value, module)
        try:
            _ColdPickler(buffer).dump(thing)
        except Exception as error:  # any object's own __reduce__ may be the cause
            raise UsageError(
                f"cannot send {getattr(thing, '__name__', thing)} to a worker process: {error}. "
                "Make that object inside the code that uses it, or put the code in a file and give its path."
            ) from None
    return Code(pickled=buffer.getvalue(), import_path=import_path, shown=_origin(thing))


def users_modules() -> dict[str, ModuleType]:
    """The imported modules that are neither Python's, nor installed, nor ours."""
    return {
        name: module
        for name, module in list(sys.modules.items())
        if name != "__main__" and (file := _file_of(module)).endswith(".py") and not is_library(file)
    }


class _ColdPickler(cloudpickle.Pickler):  # type: ignore[misc]
    """What it writes gives new objects with empty `functools` caches each time that it is read."""

    def reducer_override(self, obj: Any) -> Any:
        if isinstance(obj, _CACHED_FUNCTION) and not _is_importable_by_name(obj):
            return native.cached_function, (obj.__wrapped__, obj.cache_parameters())
        if isinstance(obj, CodeType):  # cloudpickle would drop the file's name, which a verdict points to
            lines = [] if os.path.isfile(obj.co_filename) else linecache.getlines(obj.co_filename)
            return native.code_object, (marshal.dumps(_relabelled(obj, _label(obj.co_filename))), lines)
        reduced = super().reducer_override(obj)
        return _untracked(reduced) if isinstance(obj, type) and isinstance(reduced, tuple) else reduced


def _is_importable_by_name(function: Any) -> bool:
    by_value = {"__main__", *cloudpickle.list_registry_pickle_by_value()}
    module = sys.modules.get(function.__module__)
    return function.__module__ not in by_value and getattr(module, function.__qualname__, None) is function


def _label(filename: str) -> str:
    """IPython files each cell under a made-up name, and people know it as `In[3]`."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    known = shell and hasattr(shell.compile, "format_code_name") and shell.compile.format_code_name(filename)
    return str(known[1]) if known else filename


def _relabelled(code: CodeType, filename: str) -> CodeType:
    constants = tuple(_relabelled(each, filename) if isinstance(each, CodeType) else each for each in code.co_consts)
    return code.replace(co_filename=filename, co_consts=constants)


def _untracked(reduced: tuple[Any, ...]) -> tuple[Any, ...]:
    """cloudpickle would hand back the class that it made last time, with whatever that has since stored on itself."""
    make, arguments, *rest = reduced
    if not inspect.isfunction(make):
        return reduced
    named = zip(inspect.signature(make).parameters, arguments, strict=False)
    return make, tuple(None if name == "class_tracker_id" else value for name, value in named), *rest


def _out_of_reach(import_path: tuple[str, ...]) -> Iterator[ModuleType]:
    """Modules that are not on the path, and those that are calling us: importing one might run its tests again."""
    calling, frame = set(), inspect.currentframe()
    while isinstance(frame, FrameType):
        calling.add(frame.f_globals.get("__name__"))
        frame = frame.f_back
    registered = cloudpickle.list_registry_pickle_by_value()
    for name, module in users_modules().items():
        file = Path(os.path.abspath(_file_of(module)))
        place = file.parent if file.stem == "__init__" else file.with_suffix("")
        is_on_path = any(Path(entry, *name.split(".")) == place for entry in import_path)
        if name == module.__name__ and name not in registered and (name in calling or not is_on_path):
            yield module


def _file_of(module: object) -> str:
    """Read from its dictionary, since asking a lazy module for an attribute would import it."""
    file = inspect.getattr_static(module, "__file__", None) if isinstance(module, ModuleType) else None
    return file if isinstance(file, str) else ""


def _origin(thing: object) -> str:
    file = _file_of(sys.modules.get(getattr(getattr(thing, "func", thing), "__module__", None) or ""))
    return sources.shown(Path(file)) if os.path.isfile(file) else NO_FILE
