"""Writing files so that a reader sees the whole of one, or nothing new."""

import errno
import glob
import os
import secrets
import shutil
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from harness.errors import UsageError

_TOKEN_BYTES = 4


def replacing(path: Path) -> AbstractContextManager[BinaryIO]:
    """A file that takes the name `path` only if the block finishes. A device or a named pipe is written to instead."""
    if os.path.isdir(path):
        raise UsageError(f"cannot write {path}: it is a folder")
    return streaming(path, str(path)) if os.path.exists(path) and not os.path.isfile(path) else _drafting(path)


@contextmanager
def streaming(target: int | Path, name: str) -> Iterator[BinaryIO]:
    """Write straight to a path, or to a descriptor, which stays open. A reader that leaves is a BrokenPipeError."""
    try:
        with open(target, "wb", closefd=isinstance(target, Path)) as file:
            yield file
    except BrokenPipeError:
        raise
    except OSError as error:
        if sys.platform == "win32" and error.errno == errno.EINVAL:  # how Windows reports a closed pipe
            raise BrokenPipeError from error
        raise UsageError(f"cannot write {name}: {error.strerror or error}") from error


def write_atomically(path: Path, content: str | bytes) -> None:
    with replacing(path) as file:
        file.write(content.encode(errors="backslashreplace") if isinstance(content, str) else content)


def remove_drafts(path: Path) -> None:
    """Remove what a writer of `path` left when it was killed. No other may be at work on it."""
    for draft in path.parent.glob(_draft_name(glob.escape(path.name), "[0-9a-f]" * 2 * _TOKEN_BYTES)):
        draft.unlink()


@contextmanager
def _drafting(path: Path) -> Iterator[BinaryIO]:
    target = Path(os.path.realpath(path))  # a link stays a link, as /dev/stdout must when it leads to a file
    draft = target.with_name(_draft_name(target.name, secrets.token_hex(_TOKEN_BYTES)))
    try:
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        with suppress(OSError):
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror or error}") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def _draft_name(name: str, token: str) -> str:
    return f".{name}.{token}.part"
