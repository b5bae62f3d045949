"""What `import` does in a script: its own modules are run our way, and what is absent or harmful becomes a stub."""

import builtins
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

from harness.user_scripts.execution import safe_builtins
from harness.user_scripts.execution.stubs import Stub


def new_module(path: Path) -> ModuleType:
    module = ModuleType(f"_foreign_{path.stem}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module  # dataclasses and pickle look a class's module up there
    return module


class Importer:
    """Stands in for `__import__`. `run` fills a module from its file, once for each module beside the script."""

    def __init__(self, script: Path, run: Callable[[Path, ModuleType], None]) -> None:
        self._script = script
        self._run = run
        self._modules: dict[Path, ModuleType] = {}

    def load(self, path: Path, module: ModuleType) -> None:
        self._modules[path] = module
        self._run(path, module)

    def __call__(
        self, name: str, scope: Any = None, _: Any = None, fromlist: Sequence[str] = (), level: int = 0
    ) -> Any:
        top, wanted = name.partition(".")[0], fromlist or ()
        if level or top not in sys.stdlib_module_names:
            origin = next((path for path, module in self._modules.items() if vars(module) is scope), self._script)
            for folder in [origin.parents[level - 1]] if level else self._roots(top):
                if sibling := self._sibling(folder, name.split(".") if name else [], wanted):
                    return sibling
        missing = Stub(f"the package `{top}`, which " + _why_absent(top))
        if not level and top not in safe_builtins.NEVER_IMPORTED:
            try:
                return safe_builtins.tamed(builtins.__import__(name, None, None, wanted))
            except ImportError:
                pass
        if "*" in wanted:
            missing.needed()
        return missing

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
        for name in wanted:
            if not hasattr(chain[-1], name) and (inner := self._module(folder.joinpath(*parts, name))):
                setattr(chain[-1], name, inner)
        return chain[-1] if wanted else chain[0]

    def _module(self, stem: Path) -> ModuleType | None:
        paths = stem.with_name(f"{stem.name}.py"), stem / "__init__.py"
        if loaded := next(filter(None, map(self._modules.get, (*paths, stem))), None):
            return loaded
        if path := next(filter(Path.is_file, paths), None):
            self.load(path, new_module(path))
            return self._modules[path]
        if stem.is_dir() and any(stem.glob("*.py")):
            return self._modules.setdefault(stem, ModuleType(stem.name))
        return None


def _why_absent(package: str) -> str:
    return "is never run during a check" if package in safe_builtins.NEVER_IMPORTED else "is not installed"
