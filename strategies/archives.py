"""Reading an .npz file of our own, which says what kind it is and in which format. Nothing is ever unpickled."""

import zipfile
import zlib
from tokenize import TokenError
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

# What zipfile and numpy raise between them, depending on where a file is damaged.
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, MemoryError, OSError, RuntimeError, SyntaxError, TokenError)


def read_arrays(file: IO[bytes], kind: str, version: int, max_bytes: int) -> dict[str, NDArray[Any]]:
    """The arrays by name. Raise ValueError, with the cause, for a file that is damaged, foreign or newer."""
    try:
        with zipfile.ZipFile(file) as archive:
            names = [name.removesuffix(".npy") for name in archive.namelist()]
            _check_stamp({name: _read(archive, name) for name in ("kind", "format") if name in names}, kind, version)
            if sum(member.file_size for member in archive.infolist()) > max_bytes:
                raise ValueError(f"it unpacks to more than {max_bytes >> 20:,} MB")
            return {name: _read(archive, name) for name in names}
    except _DAMAGE as error:
        raise ValueError(f"it is damaged, or not an .npz file ({error})") from None


def _read(archive: zipfile.ZipFile, name: str) -> NDArray[Any]:
    try:
        with archive.open(f"{name}.npy") as member:
            return np.lib.format.read_array(member, allow_pickle=False)
    except (KeyError, ValueError) as error:
        raise ValueError(f"{name} is not a plain array ({error})") from None


def _check_stamp(stamp: dict[str, NDArray[Any]], kind: str, version: int) -> None:
    if "kind" not in stamp or stamp["kind"].tolist() != kind:
        raise ValueError(f"it is not marked as {kind!r} by an array named kind")
    found = stamp["format"].tolist() if "format" in stamp else None
    if not isinstance(found, int) or found < 1:
        raise ValueError("it has no format version")
    if found > version:
        raise ValueError(f"it is in format {found}, from a newer mnk-harness, and this one reads format {version}")
