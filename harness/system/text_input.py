"""Bytes to text, for data and scripts alike, and streaming the lines of a file."""

import gzip
import io
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TextIO, cast

from harness.errors import UsageError

MAX_LINE = 65_536
_GZIP_MAGIC = b"\x1f\x8b"
_ENCODINGS_OF_DATA = ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252", "cp1251"]
"""A table may have only a word or two to go by, which is too little to choose among all code pages."""


def encoding_of(data: bytes, among: list[str] | None = None) -> str:
    """The library heeds a byte-order mark and a script's coding line, and takes valid UTF-8 for UTF-8."""
    if data.isascii():  # this saves most workers a tenth of a second of imports
        return "utf-8"
    import chardet

    return chardet.detect(data, include_encodings=among, max_bytes=len(data))["encoding"] or "utf-8"


def decode(data: bytes) -> str:
    return data.decode(encoding_of(data), errors="replace")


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


def as_text(stream: io.BufferedReader) -> io.TextIOWrapper:
    """The stream decoded as its first lines suggest, with LF for every line ending."""
    return io.TextIOWrapper(stream, encoding=encoding_of(stream.peek(), _ENCODINGS_OF_DATA), errors="replace")


def content_lines(text: TextIO, name: str) -> Iterator[tuple[int, str]]:
    """Number the lines from 1 and strip them, leaving out blank ones and those that start with `#`."""
    for number, raw in enumerate(iter(lambda: text.readline(MAX_LINE + 1), ""), 1):
        if len(raw) > MAX_LINE:
            raise UsageError(f"{name}, line {number}: longer than {MAX_LINE:,} characters")
        line = raw.replace("\0", "").replace("\ufeff", "").replace("\x1a", "").strip()
        if line and not line.startswith("#"):
            yield number, line


def numbered_lines(path: str) -> Iterator[tuple[int, str]]:
    """The lines of a file that hold something, with their numbers."""
    with open_bytes(path) as stream:
        yield from content_lines(as_text(stream), display_name(path))
