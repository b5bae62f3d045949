"""Where numba keeps what it compiles from the user's files under `cache=True`: in a folder that lasts for one run.

Beside the file, it would name a module that only we have, and break the user's own runs. Kept for longer, it would go
stale, as numba notices no change in a function that another file defines.
"""

import os
import sys
from functools import cache
from typing import TYPE_CHECKING, Any

from harness.system.paths import is_library

if TYPE_CHECKING:
    from tempfile import TemporaryDirectory

MODULE = "numba.core.caching"
FOLDER_VARIABLE = "MNK_HARNESS_COMPILED"
_RENAMED = ("mnk_", "_foreign_")
"""How the modules start that we name. In the user's own process, the others keep their usual cache."""


def redirect() -> None:
    """Do nothing until numba is imported. NUMBA_CACHE_DIR will not do, as it would move our own kernels too."""
    if hasattr(sys.modules.get(MODULE), "FunctionCache"):
        _add_locator()


@cache
def _add_locator() -> None:
    caching: Any = sys.modules[MODULE]

    class RunLocator(caching.InTreeCacheLocator):  # type: ignore[misc]
        def __init__(self, function: Any, file: str) -> None:
            super().__init__(function, file)
            self._path = os.path.join(_folder(), self.get_suitable_cache_subpath(file), str(function.__module__))

        def get_cache_path(self) -> str:
            return self._path

        @classmethod
        def from_function(cls, function: Any, file: str) -> Any:
            is_ours_to_place = FOLDER_VARIABLE in os.environ or str(function.__module__).startswith(_RENAMED)
            return super().from_function(function, file) if is_ours_to_place and not is_library(file) else None

    caching.CacheImpl._locator_classes.insert(0, RunLocator)


def _folder() -> str:
    return os.environ.get(FOLDER_VARIABLE) or _temporary().name


@cache
def _temporary() -> "TemporaryDirectory[str]":
    from tempfile import TemporaryDirectory

    return TemporaryDirectory(prefix="mnk-harness-")
