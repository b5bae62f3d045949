"""Importing this tells numba where to keep what it compiles from the user's files: in a folder that lasts for one run.

Beside the file, the cache would name a module that only we have, and break the user's own runs. Kept for longer, it
would go stale, as numba notices no change in a function that another file defines. NUMBA_CACHE_DIR will not do, as it
would move our own kernels too, and they would be compiled again in every run.
"""

import os
from importlib import import_module
from typing import Any

from harness.system import scratch
from harness.system.paths import is_library

_config: Any = import_module("numba.core.config")  # numba itself may still be half imported
_caching: Any = import_module("numba.core.caching")

_FOLDER_OF_THE_RUN = os.environ.get(scratch.COMPILED_VARIABLE)
"""Set in a worker. In the user's own process, only the modules that we have named lose their usual cache."""
_OUR_PREFIXES = "mnk_", "_foreign_"
_USUAL_LOCATORS = "UserProvidedCacheLocator,InTreeCacheLocator,UserWideCacheLocator,IPythonCacheLocator,ZipCacheLocator"


class RunLocator(_caching.InTreeCacheLocator):  # type: ignore[misc]
    def __init__(self, function: Any, file: str) -> None:
        super().__init__(function, file)
        folder = _FOLDER_OF_THE_RUN or scratch.new_folder()
        self._path = os.path.join(folder, self.get_suitable_cache_subpath(file), str(function.__module__))

    def get_cache_path(self) -> str:
        return self._path

    @classmethod
    def from_function(cls, function: Any, file: str) -> Any:
        is_ours_to_place = _FOLDER_OF_THE_RUN or str(function.__module__).startswith(_OUR_PREFIXES)
        return super().from_function(function, file) if is_ours_to_place and not is_library(file) else None


# numba reads all its settings anew whenever the user's code changes one of its variables.
os.environ["NUMBA_CACHE_LOCATOR_CLASSES"] = f"{__name__}.RunLocator,{_config.CACHE_LOCATOR_CLASSES or _USUAL_LOCATORS}"
_config.reload_config()
