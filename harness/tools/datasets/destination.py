"""Where an export goes: standard output, or a file that appears only once it is whole."""

import gzip
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, cast

from harness.system.atomic_write import replacing, streaming

_GZIP_LEVEL = 2  # the usual 6 takes nearly three times as long on all the orders, and saves 3%


@contextmanager
def destination(name: str) -> Iterator[IO[bytes]]:
    """`-` is standard output, and a name that ends in `.gz` compresses."""
    with streaming(sys.stdout.fileno(), "standard output") if name == "-" else replacing(Path(name)) as file:
        if not name.lower().endswith(".gz"):
            yield file
            return
        # With no name or time in its header, the same export is always the same bytes.
        with gzip.GzipFile("", "wb", _GZIP_LEVEL, file, mtime=0) as packed:
            yield cast(IO[bytes], packed)
