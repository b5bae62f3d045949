"""What `import` does in a script: its own modules are run our way, and what is absent or harmful becomes a stub."""

import builtins
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any

from harness.user_scripts.execution import guard, safe_builtins, source
from harness.user_scripts.execution.stubs import Stub

MISSING = "which is missing: it is neither among its files nor installed"


class MissingModule(ModuleNotFoundError):
    """Its message names the module, in words to follow "it needs"."""


def new_module(path: Path) -> ModuleType:
    module = ModuleType(f"_foreign_{path.stem}")
    sys.modules[module.__name__] = module  # dataclasses and pickle look a class's module up there
    return module


class Importer:
    """Stands in for `__import__`. `run` fills a module from its file, once for each module beside the script."""

    def __init__(self, script: Path, run: Callable[[Path, ModuleType], None], *, is_strict: bool) -> None:
        """`is_strict` is for a program whose screen is read, where a stub must not swallow what it prints."""
        self._script, self._run, self._is_strict = script, run, is_strict
        self._modules: dict[Path, ModuleType] = {}
        self.undefined: set[str] = set()
        """The names that the script uses and never sets, which `from tkinter import *` may supply."""

    def load(self, path: Path, module: ModuleType) -> None:
        self._modules[path] = module
        self._run(path, module)

    def __call__(self, name: str, scope: Any = None, _: Any = None, fromlist: Any = (), level: int = 0) -> Any:
        if self._is_strict and name in safe_builtins.STAND_INS:
            return safe_builtins.stand_in(name)
        module = self._find(name, scope, fromlist or (), level)
        if not isinstance(module, Stub) or "*" not in (fromlist or ()):
            return module
        if self._is_strict:
            module.needed()
        return SimpleNamespace(**{word: Stub(module.origin, word) for word in self.undefined - scope.keys()})

    def _find(self, name: str, scope: Any, wanted: Sequence[str], level: int) -> Any:
        top = name.partition(".")[0]
        if level or top not in sys.stdlib_module_names:
            origin = next((path for path, module in self._modules.items() if vars(module) is scope), self._script)
            for folder in [origin.parents[level - 1]] if level else self._roots(top):
                if sibling := self._sibling(folder, name.split(".") if name else [], wanted):
                    return sibling
        if top in safe_builtins.NEVER_IMPORTED:
            return Stub(safe_builtins.NEVER_RUN.format(top))
        if not level:
            with suppress(ImportError):
                return safe_builtins.tamed(builtins.__import__(name, None, None, wanted))
        words = f"the module `{name or wanted[0]}`, {MISSING}"
        if self._is_strict:
            raise MissingModule(words, name=name)
        return Stub(words)

    def _roots(self, top: str) -> Iterator[Path]:
        """Where an absolute import may point: beside the file, at or beside its package, or in a folder below."""
        beside = self._script.parent
        yield from (beside, *(folder.parent for folder in (beside, beside.parent) if folder.name == top))
        if top not in sys.modules and top not in safe_builtins.NEVER_IMPORTED:
            yield from (found.parent for found in sorted(beside.glob(f"*/{top}.py")))
            yield from [beside.parent] * ((beside / "__init__.py").exists() or (beside.parent / top).is_dir())

    def _sibling(self, folder: Path, parts: list[str], wanted: Sequence[str]) -> ModuleType | None:
        chain = [self._module(folder.joinpath(*parts[: depth + 1])) for depth in range(len(parts))] or [
            self._module(folder)
        ]
        if None in chain:
            return None
        for parent, part, child in zip(chain, parts[1:], chain[1:], strict=False):
            setattr(parent, part, child)
        for name in getattr(chain[-1], "__all__", ()) if "*" in wanted else wanted:
            if not hasattr(chain[-1], name) and (inner := self._module(folder.joinpath(*parts, name))):
                setattr(chain[-1], name, inner)
        return chain[-1] if wanted else chain[0]

    def _module(self, stem: Path) -> ModuleType | None:
        paths = stem.with_name(f"{stem.name}.py"), stem / "__init__.py"
        if loaded := next(filter(None, map(self._modules.get, (*paths, stem))), None):
            return loaded
        written = source.modules_written_by(self._script)
        if path := next((each for each in paths if each in written or (each.is_file() and guard.is_own(each))), None):
            self.load(path, new_module(path))
            return self._modules[path]
        if any(each.parent == stem for each in written) or any(map(guard.is_own, stem.glob("*.py"))):
            return self._modules.setdefault(stem, ModuleType(stem.name))
        return None
