"""The folder that a training run writes to."""

import tempfile
from collections.abc import Mapping
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from harness.errors import UsageError
from harness.files import write_atomically


def check_writable(folder: Path) -> None:
    """Refuse before the training, not after it."""
    if folder.suffix.lower() == ".npz":
        raise UsageError(f"--out names a folder, in which the weights and charts are saved, not a file like {folder}")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        cause = "it is a file, not a folder" if isinstance(error, FileExistsError) else error.strerror
        raise UsageError(f"cannot write in {folder}: {cause}") from error


def save(folder: Path, files: Mapping[str, bytes]) -> None:
    """Files of the same names move to `previous/TIMESTAMP/` first."""
    earlier = [folder / name for name in files if (folder / name).is_file()]
    if earlier:
        stamp = f"{datetime.now(UTC):%Y%m%dT%H%M%SZ}"
        places = (folder / "previous" / (f"{stamp}-{number}" if number else stamp) for number in count())
        place = next(place for place in places if not place.exists())
        try:
            place.mkdir(parents=True)
            for path in earlier:
                path.rename(place / path.name)
        except OSError as error:
            raise UsageError(f"cannot move the earlier run to {place}: {error.strerror}") from error
    for name, content in files.items():
        write_atomically(folder / name, content)
