"""Somewhere for numba to keep compiled code, where the install and the home folder are both read-only."""

import os
import sys
from contextlib import suppress
from pathlib import Path

_VARIABLE = "NUMBA_CACHE_DIR"
_KERNELS = Path(__file__).parents[1] / "proving"


def ensure_folder() -> None:
    """With nowhere to write, numba refuses any function that has `cache=True`."""
    chosen = os.environ.get(_VARIABLE)
    if _is_writable(_KERNELS / "__pycache__") or (chosen and _is_writable(Path(chosen))):
        return
    from platformdirs import user_cache_path

    if not _is_writable(user_cache_path("numba", appauthor=False)):
        with suppress(OSError):  # what needs no numba still works
            os.environ[_VARIABLE] = _private_temporary_folder()
        if "numba" in sys.modules:
            sys.modules["numba"].config.reload_config()


def _is_writable(folder: Path) -> bool:
    """Could it be made, if need be, and written to?"""
    nearest = next((each for each in (folder, *folder.parents) if os.path.exists(each)), folder)
    return os.path.isdir(nearest) and os.access(nearest, os.W_OK)


def _private_temporary_folder() -> str:
    """The same one each time, unless another user could write to it: numba runs what it finds there."""
    import tempfile

    if hasattr(os, "getuid"):
        folder = Path(tempfile.gettempdir(), f"mnk-numba-{os.getuid()}")
        with suppress(OSError):
            folder.mkdir(mode=0o700, exist_ok=True)
            status = folder.lstat()
            if status.st_uid == os.getuid() and not status.st_mode & 0o077:
                return str(folder)
    return tempfile.mkdtemp(prefix="mnk-numba-")
