"""Executing a file that is written for our interface. This runs in a worker."""

import dis
import inspect
import linecache
import marshal
import pickle
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from harness.loading import dependencies
from harness.loading.contestant import Code
from harness.system.paths import STRATEGIES, is_library
from harness.user_scripts import read_source
from harness.user_scripts.execution import guard
from strategies import Codec, Strategy
from strategies.base import Algorithm

_user_modules: set[str] = set()
"""The user's own modules that their code has imported."""


def locate(code: Code) -> Path:
    if code.path is not None:
        return Path(code.path)
    spec = find_spec(code.module or "")
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(f"No module named {code.module!r}")
    return Path(spec.origin)


def execute(code: Code) -> ModuleType:
    """Run the file afresh, with the user's modules beside it, so that no cache survives from an earlier run."""
    path = locate(code)
    module = ModuleType(code.module or f"mnk_user_{path.stem}")
    module.__file__ = str(path) if code.module else _file_to_run_on(code)
    if code.module is not None:
        module.__package__ = code.module if path.stem == "__init__" else code.module.rpartition(".")[0]
    elif path.parent.name == "strategies":  # by name, as on a cluster it is a copy of the clone's folder
        module.__package__ = "strategies"
        folders = sys.modules["strategies"].__path__
        if str(path.parent) not in folders:
            folders.append(str(path.parent))  # last, so that `.helper` is found and none of ours is hidden
    with _afresh(code, module.__name__):
        if code.module is None and path.parent != STRATEGIES:
            sys.path[:] = dict.fromkeys([str(path.parent), *sys.path])
        sys.modules[module.__name__] = module
        exec(_compiled(path.read_bytes(), path, code.is_built_in), vars(module))
    return module


def _file_to_run_on(code: Code) -> str:
    """In a worker, that is a copy."""
    if not guard.is_in_a_worker():
        return code.path or ""
    rules = dependencies.admit(code)
    rules.is_script = False
    return str(rules.workspace.copy_of(Path(code.path or "")))


def unpickle(code: Code) -> Any:
    """The class or function, with the user's modules that it comes from imported afresh."""
    assert code.pickled is not None
    sys.path.extend(entry for entry in code.import_path if entry not in sys.path)
    with _afresh(code):
        thing = pickle.loads(code.pickled)
    module = getattr(thing, "__module__", None) or ""
    if getattr(sys.modules.get(module), getattr(thing, "__name__", ""), None) is thing:
        _user_modules.add(module)  # it may be installed, and so not count as the user's
    return thing


def cached_function(function: Callable[..., object], parameters: dict[str, Any]) -> object:
    """What a pickle calls to rebuild a function under `functools.cache`, with nothing in its cache."""
    return lru_cache(**parameters)(function)


def code_object(marshalled: bytes, lines: list[str]) -> CodeType:
    """What a pickle calls to rebuild code. `lines` are its source if it has no file, as in a notebook's cell."""
    code: CodeType = marshal.loads(marshalled)
    if lines:
        linecache.cache[code.co_filename] = (0, None, lines, code.co_filename)
    return code


def is_contestant(thing: object) -> bool:
    return isinstance(thing, type) and issubclass(thing, Strategy | Codec)


def has_undo(cls: type[Any]) -> bool:
    """An `undo` that only raises NotImplementedError, as the inherited one does, is none."""
    undo = getattr(cls, "undo", None)
    return callable(undo) and not _is_stub(undo)


def contestants(module: ModuleType) -> dict[str, type[Algorithm]]:
    """The module's own contestants by attribute, without private classes and the unfinished bases of others."""
    own = {
        cls: attribute
        for attribute, cls in reversed(vars(module).items())
        if is_contestant(cls) and not attribute.startswith("_") and not _is_imported(cls, module)
    }
    return {
        attribute: cls
        for cls, attribute in reversed(own.items())
        if not inspect.isabstract(cls) and not (cls.__subclasses__() and _is_unfinished(cls))
    }


@contextmanager
def _afresh(code: Code, *also: str) -> Iterator[None]:
    """Forget the user's modules, and note those that the block imports, to forget them next time."""
    earlier = {name: sys.modules.pop(name) for name in (*_user_modules, *also) if name in sys.modules}
    for name in _user_modules.intersection(earlier):  # or `from package import module` would find the old one
        package, _, child = name.rpartition(".")
        if getattr(sys.modules.get(package), child, None) is earlier[name]:
            delattr(sys.modules[package], child)
    known = {*sys.modules, *also}
    if code.shown is None:
        yield
    else:
        from harness.loading import user_imports

        with user_imports.kept_apart():
            yield
        _user_modules.update(name for name in sys.modules.keys() - known if _is_users(sys.modules[name]))
    for name, old in earlier.items():
        if name in sys.modules:
            _keep_compiled_functions(old, sys.modules[name])


@cache
def _compiled(content: bytes, path: Path, is_built_in: bool) -> CodeType:
    """`content` is part of the key, as a file may be edited between two loads in one notebook."""
    return compile(content if is_built_in else read_source(path), str(path), "exec", dont_inherit=True)


def _is_users(module: ModuleType) -> bool:
    file = getattr(module, "__file__", None) or ""
    return file.endswith(".py") and not is_library(file)


def _keep_compiled_functions(old: ModuleType, new: ModuleType) -> None:
    """Compilation is not timed, so a cold start keeps what numba has already compiled."""
    if "numba" in sys.modules:
        from numba.core.dispatcher import Dispatcher

        vars(new).update({name: value for name, value in vars(old).items() if isinstance(value, Dispatcher)})


def _is_imported(cls: type, module: ModuleType) -> bool:
    """A class that a factory made for this module counts as the module's own."""
    return cls.__module__ != module.__name__ and getattr(sys.modules.get(cls.__module__), cls.__name__, None) is cls


def _is_unfinished(cls: type) -> bool:
    """Is a method of the interface a stub, or one that its other methods name?"""
    members = {name: _unwrapped(member) for base in reversed(cls.__mro__) for name, member in vars(base).items()}
    needed = {"play", "choose", "encode", "decode"}
    needed.update(*(_names_in(member.__code__) for member in members.values() if inspect.isfunction(member)))
    return any(_is_stub(members.get(name)) for name in needed - {"undo"})


def _unwrapped(member: object) -> object:
    if isinstance(member, property):
        return member.fget
    function = member.__func__ if isinstance(member, classmethod | staticmethod) else member
    return inspect.unwrap(function) if inspect.isfunction(function) else function


def _names_in(code: CodeType) -> set[str]:
    return set(code.co_names).union(*(_names_in(each) for each in code.co_consts if isinstance(each, CodeType)))


def _is_stub(function: object) -> bool:
    """Is it a function that can only raise NotImplementedError?"""
    if not inspect.isfunction(function) or "NotImplementedError" not in function.__code__.co_names:
        return False
    return not any(step.opname.startswith("RETURN") for step in dis.get_instructions(function))
