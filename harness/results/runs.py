"""Everything that one run of `check` or `compare` found, and `results.json`, in which it is stored."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec

from harness.errors import UsageError
from harness.results.codecs import SizeClaim
from harness.results.rows import Row
from harness.results.selectors import MatrixPoint, OpenCellsPoint, TreeSize
from harness.results.times import Control, Growth
from harness.settings import Settings
from harness.terms import Task

FORMAT = 1


@dataclass(frozen=True, kw_only=True)
class Student:
    """What one person handed in, in a folder or a zip that was checked."""

    name: str
    sources: tuple[str, ...]
    """The `source` of their rows."""
    supplied: tuple[str, ...] = ()
    """The names of files that came with the assignment, and were not judged."""
    shared: tuple[str, ...] = ()
    """Those of `sources` that call their code and are the same for much of the class, and so may be supplied too."""
    stray: tuple[str, ...] = ()
    """Those of `sources` that are small, and are no part of their main program."""
    other_files: tuple[str, ...] = ()
    """The names of the first few that are no code."""
    problems: tuple[str, ...] = ()
    """Why we cannot be sure that their work, and only theirs, is judged."""
    remarks: tuple[str, ...] = ()
    """What else the teacher should know, such as that an earlier attempt was judged."""
    late: bool = False


@dataclass(frozen=True)
class Notice:
    """Something about a user's file that gets no row, such as a game loop that could not be played."""

    source: str
    text: str
    task: Task = Task.WHOLE_GAME


@dataclass(frozen=True)
class Environment:
    machine: str = ""
    """A short hash that tells machines apart without naming them."""
    cpu: str = ""
    cores: int = 0
    memory_mb: int = 0
    system: str = ""
    python: str = ""
    versions: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Results:
    format: int = FORMAT
    environment: Environment
    results: tuple[Row, ...]
    command: str = "compare"
    arguments: tuple[str, ...] = ()
    """Those of the command, without the ones that only say where to run and to write."""
    started: str = ""
    """ISO 8601, in UTC."""
    elapsed: float = 0.0
    partial: bool = False
    """The run was stopped before its end."""
    finished: tuple[str, ...] = ()
    """In a partial run, the user's files that have all their verdicts."""
    settings: Settings = field(default_factory=Settings)
    series: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """The games of each series that win checks were timed on, smallest first."""
    growth: tuple[Growth, ...] = ()
    empty_play_seconds: float | None = None
    """The time of a `play` that does nothing, on the machine of `environment`. No check in Python can be quicker."""
    controls: tuple[Control, ...] = ()
    trees: tuple[TreeSize, ...] = ()
    open_cells: tuple[OpenCellsPoint, ...] = ()
    matrix: tuple[MatrixPoint, ...] = ()
    size_claims: tuple[SizeClaim, ...] = ()
    students: tuple[Student, ...] = ()
    notices: tuple[Notice, ...] = ()
    machines: tuple[Environment, ...] = ()
    """Machines other than `environment` that timed some rows."""


def to_document(results: object) -> dict[str, Any]:
    """The results of a run or of a tournament, as plain values."""
    document: dict[str, Any] = msgspec.to_builtins(results)
    if isinstance(results, Results):
        document["results"] = [{"strategy": row["strategy"], **row} for row in document["results"]]
    return document


def to_json(results: object) -> str:
    """One record to a line, so that two runs can be compared by eye and with diff."""

    def value(item: object) -> str:
        if isinstance(item, list | tuple) and item:
            return "[\n" + ",\n".join(f"  {json.dumps(each, allow_nan=False)}" for each in item) + "\n ]"
        return json.dumps(item, allow_nan=False)

    lines = (f" {json.dumps(key)}: {value(item)}" for key, item in to_document(results).items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


def load(path: Path) -> Results:
    """Read a `results.json`, or the one in a folder."""
    path, document = read_document(path, FORMAT)
    if document.get("command") == "tournament":
        raise UsageError(f"{path} is a tournament, not a run of check or compare")
    try:
        return msgspec.convert(document, Results)
    except msgspec.ValidationError as error:
        raise UsageError(f"{path} is damaged: {error}") from None


def read_document(path: Path, newest_format: int) -> tuple[Path, dict[str, Any]]:
    """The file that `path` stands for, and its JSON, which has a format version that this release reads."""
    if path.is_dir():
        path /= "results.json"
    try:
        document = json.loads(path.read_bytes())  # finds the encoding, and skips a BOM
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path} is damaged, or is not a results file: {error}") from None
    version = document.get("format") if isinstance(document, dict) else None
    if type(version) is not int or version < 1:
        raise UsageError(f"{path} is not a results file: it has no format version")
    if version > newest_format:
        raise UsageError(
            f"{path} has format {version}, newer than this release reads ({newest_format}). Upgrade mnk-harness."
        )
    return path, document
