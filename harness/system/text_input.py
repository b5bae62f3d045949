"""Bytes to text, for data and scripts alike, and streaming the lines of a file."""

import codecs
import gzip
import io
import math
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, TextIO, cast

from harness.errors import UsageError

MAX_LINE = 65_536
_GZIP_MAGIC = b"\x1f\x8b"
_SAMPLE_BYTES = 32_768
_ENCODINGS = "utf_8", "utf_16", "utf_32", "cp1252", "cp1251", "latin_1"
"""In order of preference. Given more, charset-normalizer misreads short Western text. Latin-1 fits any bytes."""


def encoding_of(data: bytes, declared: str | None = None) -> str:
    """An encoding that fits all of `data`: the declared one, else UTF-8, else the least garbled."""
    if data.isascii():  # saves most workers the import
        return "ascii"
    from charset_normalizer import from_bytes, utils

    preferred = utils.iana_name(declared or "utf_8", strict=False), "utf_8"
    candidates = [*preferred, *_ENCODINGS]
    matches = from_bytes(
        data,
        cp_isolation=candidates,
        threshold=math.inf,  # boards and code look like noise to it
        preemptive_behaviour=declared is not None,  # or any `encoding="..."` in a script would count
    )
    noise = {name: match.chaos for match in matches for name in match.could_be_from_charset}
    return min(noise, key=lambda name: (name not in preferred, noise[name], candidates.index(name)))


def decode(data: bytes, declared: str | None = None) -> str:
    data = data.removeprefix(codecs.BOM_UTF8)
    return data.decode(encoding_of(data, declared))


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
    """The stream decoded, with LF for every line ending. The caller still closes the stream."""
    return io.TextIOWrapper(io.BufferedReader(_Transcoded(stream)), encoding="utf-8")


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


class _Transcoded(io.RawIOBase):
    """A stream in UTF-8. A pipe cannot be read twice, so its encoding is chosen where the last one stops fitting."""

    def __init__(self, stream: io.BufferedReader) -> None:
        self._stream, self._decoder = stream, codecs.getincrementaldecoder("ascii")()
        self._unread = io.BytesIO()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if count := self._unread.readinto(buffer):
            return count
        self._unread = io.BytesIO(self._next_text().encode())
        return self._unread.readinto(buffer)

    def _next_text(self) -> str:
        while True:
            data = self._stream.read1(_SAMPLE_BYTES // 2)
            try:
                text = self._decoder.decode(data, final=not data)
            except UnicodeDecodeError as error:
                sample = self._sample(error.object).removeprefix(codecs.BOM_UTF8)
                self._decoder = codecs.getincrementaldecoder(encoding_of(sample))()
                text = self._decoder.decode(sample)
            if text or not data:
                return text

    def _sample(self, start: bytes) -> bytes:
        """Read on to a whole character, which in every UTF ends at an ASCII byte whose place is a multiple of 4."""
        sample = start + self._stream.read(_SAMPLE_BYTES - len(start))
        while not sample[-1:].isascii() and len(sample) < 2 * _SAMPLE_BYTES and (more := self._stream.read(4)):
            sample += more
        return sample
