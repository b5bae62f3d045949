"""Code that was written with no thought of us: find its contestants, and put them behind `Strategy`.

Everything but `Convention`, `read_source` and `source_outline` runs the user's code, and so belongs in a worker.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from harness.user_scripts.interface import Adapter, FoundFunction
from strategies import Game

if TYPE_CHECKING:
    from harness.user_scripts.console import Controls
    from harness.user_scripts.conventions.options import Convention
else:

    def __getattr__(name):
        """Every worker imports this package, and few need `Convention`."""
        if name != "Convention":
            raise AttributeError(name)
        from harness.user_scripts.conventions.options import Convention

        return Convention


__all__ = ["Convention", "build", "build_callable", "discover", "discover_callable", "read_source"]


def read_source(path: Path) -> str:
    """The Python text of a script or a notebook. Raise SyntaxError for a notebook that is damaged."""
    from harness.user_scripts.execution import source

    return source.read(path)


def discover(
    path: Path,
    function: str | None,
    convention: Convention,
    games: tuple[Game, ...],
    seconds: float = math.inf,
    controls: Sequence[Controls] = (),
) -> list[FoundFunction]:
    """Find the contestants of a file, or just the one named, and work out how each is called."""
    from harness.user_scripts.inference import inspect_file

    return inspect_file.Inspection(convention, games, seconds).of_file(path, function, controls)


def discover_callable(
    obj: object, convention: Convention, games: tuple[Game, ...], seconds: float = math.inf
) -> list[FoundFunction]:
    """The same for a plain function or class."""
    from harness.user_scripts.inference import inspect_file

    return inspect_file.Inspection(convention, games, seconds).of_callable(obj)


def build(path: Path, recipe: object) -> type[Adapter]:
    """The adapter of a finding, on definitions that are executed afresh, so that their caches are cold."""
    from harness.user_scripts.conventions import adapters
    from harness.user_scripts.execution import runner

    return adapters.assemble(runner.load(path), recipe)


def build_callable(obj: object, recipe: object) -> type[Adapter]:
    """The same for a plain function or class."""
    from harness.user_scripts.conventions import adapters
    from harness.user_scripts.execution import in_memory

    return adapters.assemble(in_memory.adopt(obj), recipe)
