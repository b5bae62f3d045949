"""Reading an .npz file of our own, which says what kind it is and in which format. Nothing is ever unpickled."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from tokenize import TokenError
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

# What zipfile and numpy raise between them, depending on where a file is damaged.
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, MemoryError, OSError, RuntimeError, SyntaxError, TokenError)
_MAX_BYTES = 256 << 20


@contextmanager
def open_archive(file: IO[bytes], kind: str, version: int) -> Iterator[zipfile.ZipFile]:
    """Raise ValueError, with the cause, for a file that is foreign or newer, or proves damaged inside the block."""
    try:
        with zipfile.ZipFile(file) as archive:
            _check_stamp(archive, kind, version)
            yield archive
    except _DAMAGE as error:
        raise ValueError(f"it is damaged, or not an .npz file ({error})") from None


def array_names(archive: zipfile.ZipFile) -> list[str]:
    return [name.removesuffix(".npy") for name in archive.namelist() if name.endswith(".npy")]


def read_array(archive: zipfile.ZipFile, name: str) -> NDArray[Any]:
    """One whole array. Raise ValueError if it is absent, huge or pickled."""
    if name not in array_names(archive):
        raise ValueError(f"it has no array named {name}")
    if archive.getinfo(f"{name}.npy").file_size > _MAX_BYTES:
        raise ValueError(f"{name} unpacks to more than {_MAX_BYTES >> 20} MB")
    try:
        with archive.open(f"{name}.npy") as member:
            return np.lib.format.read_array(member, allow_pickle=False)
    except ValueError as error:
        raise ValueError(f"{name} is not a plain array ({error})") from None


def _check_stamp(archive: zipfile.ZipFile, kind: str, version: int) -> None:
    if "kind" not in array_names(archive) or read_array(archive, "kind").tolist() != kind:
        raise ValueError(f"it is not marked as {kind!r} by an array named kind")
    found = read_array(archive, "format").tolist()
    if not isinstance(found, int) or found < 1:
        raise ValueError("its format is not a version number")
    if found > version:
        raise ValueError(f"it is in format {found}, from a newer mnk-harness, and this one reads format {version}")
