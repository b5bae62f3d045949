"""The folder that a run writes to. One run holds it at a time, and no earlier run is ever destroyed."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from harness.errors import UsageError
from harness.files import write_atomically

JOURNAL = ".journal.jsonl"
_MANIFEST, _LOCK = ".manifest.json", ".lock"
_FORMAT = 1


class RunFolder:
    """`with RunFolder(path) as folder: folder.write(files)`. The manifest lists the files that are ours to move."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.journal = path / JOURNAL
        self._lock = FileLock(path / _LOCK, timeout=0)  # the system frees it when its holder dies, however that is
        self._previous: Path | None = None

    def __enter__(self) -> "RunFolder":
        with self._reporting():
            self.path.mkdir(parents=True, exist_ok=True)
            try:
                self._lock.acquire()
            except Timeout:
                raise UsageError(
                    f"another run is writing to {self.path}. Wait for it, or give another --out."
                ) from None
            probe = self.path / f"{_LOCK}.probe"
            probe.touch()
            probe.unlink()
        return self

    def __exit__(self, *exception: object) -> None:
        self._lock.release()

    def set_aside(self, keep_journal: bool = False) -> None:
        """Move the earlier run to previous/TIMESTAMP."""
        names = [*self._listed(), "results.json", _MANIFEST]
        self._move(names if keep_journal else [*names, JOURNAL])

    def write(self, files: Mapping[str, bytes]) -> None:
        """Write a run's files. Any earlier run, and any other file that has one of their names, is moved first."""
        self.set_aside(keep_journal=True)
        self._move(files)
        write_atomically(self.path / _MANIFEST, json.dumps({"format": _FORMAT, "files": sorted(files)}))
        for name in sorted(files, key=lambda name: name != "results.json"):
            write_atomically(self.path / name, files[name])

    def _listed(self) -> list[str]:
        with suppress(OSError, ValueError, LookupError, TypeError):
            return [
                name for name in json.loads((self.path / _MANIFEST).read_bytes())["files"] if Path(name).name == name
            ]
        return []

    def _move(self, names: Iterable[str]) -> None:
        with self._reporting():
            for file in (self.path / name for name in names):
                if file.is_file():
                    self._previous = self._previous or self._new_previous(file)
                    file.replace(self._previous / file.name)

    def _new_previous(self, file: Path) -> Path:
        stamp = datetime.fromtimestamp(file.stat().st_mtime, UTC).strftime("%Y%m%dT%H%M%SZ")
        folders = (self.path / "previous" / f"{stamp}{f'-{number}' if number > 1 else ''}" for number in count(1))
        folder = next(folder for folder in folders if not folder.exists())
        folder.mkdir(parents=True)
        return folder

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            cause = "it is a file, not a folder" if self.path.is_file() else error.strerror
            raise UsageError(f"cannot write to {self.path}: {cause}") from None
