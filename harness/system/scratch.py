"""Room in the temporary folder. Running out of it is the machine's trouble, and never a contestant's."""

import errno
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from harness.errors import UsageError

COMPILED_VARIABLE = "MNK_HARNESS_COMPILED"
"""In a worker, it names the folder in which all workers of the run keep what numba compiles from the user's files."""
_NO_ROOM = errno.ENOSPC, errno.EDQUOT, errno.EFBIG
_LEAST_FREE_BYTES = 2**18
"""With less than this, a program may have failed to save a file and gone on without saying so."""


class TemporaryFolderFull(UsageError):
    """It ends the run. Whoever turns a UsageError into a student's problem must let this one through."""

    def __str__(self) -> str:
        folder = os.environ.get("TMPDIR")
        return (
            f"the temporary folder{f' {folder}' if folder else ''} is full, so the run was stopped. "
            "Make room there, or set TMPDIR to another folder."
        )


@contextmanager
def needing_room() -> Iterator[None]:
    """For a block that writes in the temporary folder."""
    try:
        yield
    except OSError as error:
        if is_for_lack_of_room(error):
            raise TemporaryFolderFull from None
        raise


def new_folder() -> Path:
    """It lasts until the program ends, as a caller in Python may go on using what it loaded from there."""
    with needing_room():
        return Path(tempfile.mkdtemp(dir=_folders().name)).resolve()


def remove_folders() -> None:
    """For a program that is about to end without Python's usual cleaning up."""
    if _folders.cache_info().currsize:
        _folders().cleanup()


@cache
def _folders() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="mnk-harness-", ignore_cleanup_errors=True)


def is_for_lack_of_room(error: BaseException) -> bool:
    """`tempfile` finds no folder usable when it can write in none."""
    return isinstance(error, OSError) and (error.errno in _NO_ROOM or "No usable temporary" in str(error))


def check_room(folder: Path) -> None:
    if folder.is_dir() and shutil.disk_usage(folder).free < _LEAST_FREE_BYTES:
        raise TemporaryFolderFull
