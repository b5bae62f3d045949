"""Where an export goes: standard output, or a file that appears only once it is whole."""

import errno
import gzip
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import IO, cast

from harness.errors import UsageError
from harness.files import replacing

_GZIP_LEVEL = 2  # the usual 6 takes nearly three times as long on all the orders, and saves 3%


@contextmanager
def destination(name: str) -> Iterator[IO[bytes]]:
    """`-` is standard output, and a name that ends in `.gz` compresses."""
    with _opened(name) as file:
        if not name.lower().endswith(".gz"):
            yield file
            return
        # With no name or time in its header, the same export is always the same bytes.
        with gzip.GzipFile("", "wb", _GZIP_LEVEL, file, mtime=0) as packed:
            yield cast(IO[bytes], packed)


def _opened(name: str) -> AbstractContextManager[IO[bytes]]:
    if name == "-":
        return _streaming(sys.stdout.fileno(), "standard output")
    path = Path(name)
    try:
        is_pipe_or_device = path.exists() and not (path.is_file() or path.is_dir())
    except OSError as error:
        raise UsageError(f"cannot write {name}: {error.strerror}") from error
    return _streaming(name, name) if is_pipe_or_device else replacing(path)


@contextmanager
def _streaming(target: int | str, name: str) -> Iterator[IO[bytes]]:
    try:
        with open(target, "wb", closefd=isinstance(target, str)) as file:
            yield file
    except BrokenPipeError:
        raise
    except OSError as error:
        if sys.platform == "win32" and error.errno == errno.EINVAL:  # how Windows reports a closed pipe
            raise BrokenPipeError from error
        raise UsageError(f"cannot write {name}: {error.strerror or error}") from error
