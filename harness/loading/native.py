"""Executing a file that is written for our interface. This runs in a worker."""

import inspect
import pickle
import sys
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from harness.home import STRATEGIES, is_library
from harness.loading.entrant import Code
from strategies import Codec, Selector, Strategy
from strategies.base import Contestant

_siblings: set[str] = set()
"""The modules that users' files have imported from beside them."""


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
    module.__file__ = str(path)
    if code.module is not None:
        module.__package__ = code.module if path.stem == "__init__" else code.module.rpartition(".")[0]
    elif path.parent == STRATEGIES:
        module.__package__ = "strategies"
    elif str(path.parent) not in sys.path:
        sys.path.insert(0, str(path.parent))
    earlier = {name: sys.modules.pop(name) for name in (*_siblings, module.__name__) if name in sys.modules}
    known = set(sys.modules)
    sys.modules[module.__name__] = module
    writes_bytecode, sys.dont_write_bytecode = sys.dont_write_bytecode, code.shown is not None
    try:
        exec(_compiled(path), vars(module))
    finally:
        sys.dont_write_bytecode = writes_bytecode
    if code.module is None:
        _siblings.update(name for name in sys.modules.keys() - known if _lies_under(sys.modules[name], path.parent))
    for name, old in earlier.items():
        if name in sys.modules:
            _keep_compiled_functions(old, sys.modules[name])
    return module


def unpickle(code: Code) -> Any:
    assert code.pickled is not None
    sys.path.extend(entry for entry in code.import_path if entry not in sys.path)
    return pickle.loads(code.pickled)


def is_contestant(thing: object) -> bool:
    return isinstance(thing, type) and issubclass(thing, Strategy | Codec)


def contestants(module: ModuleType) -> dict[str, type[Contestant]]:
    """The module's own contestants by attribute, without private classes and the unfinished bases of others."""
    own = {
        cls: attribute
        for attribute, cls in reversed(vars(module).items())
        if is_contestant(cls) and not attribute.startswith("_") and not _is_imported(cls, module)
    }
    return {
        attribute: cls
        for cls, attribute in reversed(own.items())
        if not inspect.isabstract(cls) and not (_is_unfinished(cls) and cls.__subclasses__())
    }


@cache
def _compiled(path: Path) -> CodeType:
    if path.suffix == ".ipynb":
        from harness.loading.foreign import read_source

        return compile(read_source(path), str(path), "exec", dont_inherit=True)
    return compile(path.read_bytes(), str(path), "exec", dont_inherit=True)


def _lies_under(module: ModuleType, folder: Path) -> bool:
    file = getattr(module, "__file__", None) or ""
    return file.endswith(".py") and Path(file).is_relative_to(folder) and not is_library(file)


def _keep_compiled_functions(old: ModuleType, new: ModuleType) -> None:
    """Compilation is not timed, so a cold start keeps what numba has already compiled."""
    if "numba" in sys.modules:
        from numba.core.dispatcher import Dispatcher

        vars(new).update({name: value for name, value in vars(old).items() if isinstance(value, Dispatcher)})


def _is_imported(cls: type, module: ModuleType) -> bool:
    """A class that a factory made for this module counts as the module's own."""
    return cls.__module__ != module.__name__ and getattr(sys.modules.get(cls.__module__), cls.__name__, None) is cls


def _is_unfinished(cls: type) -> bool:
    stubs = Strategy.play, Selector.choose, Codec.encode, Codec.decode
    return any(getattr(cls, stub.__name__, None) is stub for stub in stubs)
