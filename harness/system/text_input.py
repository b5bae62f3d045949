"""Streaming the lines of a text file, however it was saved."""

import codecs
import gzip
import io
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import cast

from harness.errors import UsageError

MAX_LINE = 65_536
_GZIP_MAGIC = b"\x1f\x8b"


def display_name(path: str) -> str:
    return "standard input" if path == "-" else path


@contextmanager
def open_bytes(path: str) -> Iterator[io.BufferedReader]:
    """The bytes of a file, or of standard input for `-`, unzipped if need be. A read error is a UsageError."""
    with ExitStack() as stack:
        try:
            stream = cast(io.BufferedReader, sys.stdin.buffer if path == "-" else stack.enter_context(open(path, "rb")))
            if stream.peek(2).startswith(_GZIP_MAGIC):
                stream = io.BufferedReader(stack.enter_context(gzip.GzipFile(fileobj=stream)))
            yield stream
        except BrokenPipeError:
            raise
        except (OSError, EOFError, zlib.error) as error:
            cause = getattr(error, "strerror", None) or error
            raise UsageError(f"cannot read {display_name(path)}: {cause}") from error


def decode_lines(stream: io.BufferedReader, name: str) -> Iterator[tuple[int, str]]:
    """Number the lines from 1 and strip them, leaving out blank ones and those that start with `#`."""
    wide = stream.peek(2).startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = io.TextIOWrapper(stream, encoding="utf-16" if wide else "utf-8", errors="replace")
    try:
        for number, raw in enumerate(iter(lambda: text.readline(MAX_LINE + 1), ""), 1):
            if len(raw) > MAX_LINE:
                raise UsageError(f"{name}, line {number}: longer than {MAX_LINE:,} characters")
            line = raw.replace("\0", "").replace("\ufeff", "").replace("\x1a", "").strip()
            if line and not line.startswith("#"):
                yield number, line
    finally:
        if not stream.closed:
            text.detach()  # the stream is the caller's to close


def numbered_lines(path: str) -> Iterator[tuple[int, str]]:
    """The lines of a file that hold something, with their numbers."""
    with open_bytes(path) as stream:
        yield from decode_lines(stream, display_name(path))
