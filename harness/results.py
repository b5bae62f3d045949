"""The records of a run, and their JSON. Times are in seconds."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec

from harness.errors import UsageError
from harness.settings import Settings
from harness.terms import Clock, Coverage, Task, Verdict

FORMAT = 1


@dataclass(frozen=True)
class Interval:
    """An estimate with its 95% interval."""

    median: float
    low: float
    high: float


@dataclass(frozen=True)
class Counterexample:
    """For a win check, `expected` and `got` are booleans, or words where foreign code says more than yes or no.

    For a selector, `moves` reaches the position, `expected` lists the right moves and `got` is its answer.
    For a codec there are no moves: `expected` is the position and `got` is what came back.
    """

    moves: tuple[int, ...]
    board: str
    expected: bool | str | tuple[int, ...] | None
    got: bool | int | str | None
    winning_cells: tuple[int, ...] = ()
    returned: str | None = None
    """The `repr` of what the user's code returned."""
    returned_at: str | None = None
    """The `file:line` that returned it."""
    earlier: tuple[tuple[int, ...], ...] = ()
    """Games that must be played first, where the fault lies in state left behind."""
    taken_back: bool = False
    """The earlier games were taken back with `undo` on the same instance, not played on instances of their own."""
    asked_at: tuple[int, ...] = ()
    """The numbers of moves after which the same instance of a selector had already been asked to choose."""
    seed: int | None = None
    """What `random` was seeded with, for a selector that uses chance."""
    reproduced: bool = True
    """It happened again in a fresh process."""
    losing_game: tuple[int, ...] | None = None
    """The shortest game that a selector loses from the empty board, though it need not have."""
    never_loses: bool = False
    """No such game exists. With neither this nor `losing_game`, the search could not tell."""
    false_line: tuple[int, ...] = ()
    """The cells that a false win took for a line."""
    keys: tuple[str, ...] = ()
    """What to type into a console program, one line each."""
    printed: str | None = None
    """What the program printed for those keys."""


@dataclass(frozen=True, kw_only=True)
class Timing:
    """How long one strategy took on one piece of work: per move, per choice or per position."""

    seconds: Interval | None = None
    rank: int | None = None
    ratio: Interval | None = None
    """Its time over that of the fastest ranked strategy."""
    slower_than: float | None = None
    """A lower bound, in place of `seconds`, where the work passed the timing cap."""
    samples: tuple[float, ...] = ()
    """In order of process, then of round."""
    rounds: int | None = None
    """Samples from each process."""
    clock: Clock | None = None
    machine: str | None = None
    nodes: int | None = None
    setup_seconds: float | None = None
    """Imports, compilation and building the first instance, none of which is in `seconds`."""
    reference_seconds: float | None = None
    """The time of a fixed loop at the speed of the machine for which `seconds` and `samples` are given."""
    peak_memory_mb: float | None = None
    """What the strategy itself needed, beyond an idle worker."""
    workload: str | None = None
    """Names the timed work. Times and nodes of different workloads are never compared."""
    reused: str | None = None
    """When the time was measured, in ISO 8601, if that was not in this run."""


@dataclass(frozen=True, kw_only=True)
class Stage:
    """A selector on one part of a game's suite."""

    name: str
    """`opening`, `middle game` or `ending`."""
    positions: int
    answered: int
    """Those that it answered within the time cap."""
    right: int
    seconds: Interval | None = None
    """The mean for a choice."""
    slowest: float | None = None
    """The seconds of its longest choice while it was checked."""
    slower_than: float | None = None
    nodes: int | None = None


@dataclass(frozen=True, kw_only=True)
class Encoding:
    """A codec on the positions that it was measured on. Its row's `seconds` are for encoding and decoding one."""

    keeps: tuple[str, ...]
    positions: int
    origin: str
    """Where they are from, as words to follow "N positions"."""
    worst_bits: int
    worst_position: str
    mean_bytes: float
    """As stored, with each position filled up to whole bytes."""
    extreme_bits: int
    """The longest of the legal positions that the harness made to check it, hard cases included."""
    extreme_position: str
    floor_bits: float
    floor_basis: str
    """The positions that the floor counts."""
    encode_seconds: Interval | None = None
    decode_seconds: Interval | None = None


@dataclass(frozen=True, kw_only=True)
class SizeClaim:
    """A size that was claimed for a codec, beside the longest position measured."""

    strategy: str
    scope: str
    """The positions that it was claimed for."""
    claimed_bits: int
    measured_bits: int
    measured_on: str
    holds: bool
    position: str | None = None
    """One that breaks the claim."""


@dataclass(frozen=True, kw_only=True)
class Row(Timing):
    """One strategy at one task on one game."""

    strategy: str
    source: str | None
    """The path of a user's file; None for a built-in strategy."""
    task: Task | None
    game: str | None
    verdict: Verdict
    coverage: Coverage | None = None
    cases: int = 0
    failures: int = 0
    message: str = ""
    """What happened, in whole sentences that do not name the strategy."""
    summary: str | None = None
    """How many cases it got right, as words to follow "It is": `wrong on 9 of 5,478 positions`."""
    detail: str = ""
    """The rest of `message`, from the comma or full stop that follows `summary`."""
    counterexample: Counterexample | None = None
    pattern: str | None = None
    """What the failures have in common, as a sentence."""
    warnings: tuple[str, ...] = ()
    description: str = ""
    reading: str | None = None
    """How a foreign file was read."""
    timed: str | None = None
    """What the clock covered, where that is not simply the strategy's own method."""
    digest: str | None = None
    """A hash of the strategy's source."""
    bits: float | None = None
    """A codec's mean length."""
    encoding: Encoding | None = None
    accuracy: Interval | None = None
    """A selector's share of right moves on the game's suite, from 0 to 1."""
    accuracy_rank: int | None = None
    suite_marks: str = ""
    """A letter for each position of the suite, in order: `r` right, `w` wrong, `-` no answer in time."""
    illegal_moves: int = 0
    """How many of a selector's failures were no legal move, or changed the board."""
    stages: tuple[Stage, ...] = ()
    reach: str | None = None
    """How far a selector's sample reached, in a few words, where that is not the whole game."""
    never_loses: bool | None = None
    """Whether a selector never loses from the empty board; None where that was not shown either way."""
    empty_board: Timing | None = None
    """A selector's first move, which is no part of its rank."""
    compiled: bool = False
    """It does its work in machine code."""
    variant_of: str | None = None
    """The strategy that `--set` made it from."""
    parameters: dict[str, str] = field(default_factory=dict)
    """The values that `--set` gave it, as typed."""
    cell_names: tuple[str, ...] = ()
    """What the user's program calls each cell, where that is not our number for it."""

    def fails(self, min_accuracy: float | None = None) -> bool:
        """Is it a fault? Given `min_accuracy` in percent, a selector whose moves are all legal is held to that."""
        only_fallible = self.verdict in (Verdict.CORRECT, Verdict.WRONG) and not self.illegal_moves
        if min_accuracy is None or self.accuracy is None or not only_fallible:
            return self.verdict.is_fault
        return round(100 * self.accuracy.median, 9) < min_accuracy or (min_accuracy == 100 and self.verdict.is_fault)


@dataclass(frozen=True, kw_only=True)
class Student:
    """What one person handed in, in a folder or a zip that was checked."""

    name: str
    sources: tuple[str, ...]
    """The `source` of their rows."""
    supplied: tuple[str, ...] = ()
    """The names of files that came with the assignment, and were not judged."""
    other_files: tuple[str, ...] = ()
    """The names of the first few that are no code."""
    problems: tuple[str, ...] = ()
    """Why something could not be unpacked or read."""
    late: bool = False


@dataclass(frozen=True)
class Notice:
    """Something about a user's file that gets no row, such as a game loop that could not be played."""

    source: str
    text: str
    task: Task = Task.WHOLE_GAME


@dataclass(frozen=True, kw_only=True)
class OpenCellsPoint(Timing):
    """A selector on positions with so many open cells."""

    strategy: str
    game: str
    open_cells: int


@dataclass(frozen=True, kw_only=True)
class MatrixPoint(Timing):
    """A search running on a win check, from mid-game positions. It is ranked among those with the same search."""

    search: str
    check: str
    game: str
    verdict: Verdict
    """From a sample of positions."""


@dataclass(frozen=True)
class Growth:
    """The fit `seconds = scale * cells ** exponent` over one series of games, such as `k = n` or `k = 3`."""

    strategy: str
    task: Task
    series: str
    games: tuple[str, ...]
    exponent: Interval
    scale: float


@dataclass(frozen=True)
class Control:
    """One strategy timed against itself. Where the two did not tie, the machine was too noisy to rank finely."""

    strategy: str
    task: Task
    game: str
    ratio: Interval
    noisy: bool
    least_gap: float
    """The share by which two strategies had to differ on this game to get different ranks."""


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
    started: str = ""
    """ISO 8601, in UTC."""
    elapsed: float = 0.0
    partial: bool = False
    """The run was stopped before its end."""
    settings: Settings = field(default_factory=Settings)
    series: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """The games of each series that win checks were timed on, smallest first."""
    growth: tuple[Growth, ...] = ()
    controls: tuple[Control, ...] = ()
    open_cells: tuple[OpenCellsPoint, ...] = ()
    matrix: tuple[MatrixPoint, ...] = ()
    size_claims: tuple[SizeClaim, ...] = ()
    students: tuple[Student, ...] = ()
    notices: tuple[Notice, ...] = ()
    machines: tuple[Environment, ...] = ()
    """Machines other than `environment` that timed some rows."""


def unranked(rows: Iterable[Row]) -> set[tuple[str, Task | None]]:
    """Each strategy that is barred from ranking, with its task: wrong, or crashed, on one game is ranked on none."""
    return {(row.strategy, row.task) for row in rows if row.verdict in (Verdict.WRONG, Verdict.CRASHED)}


def to_document(results: Results) -> dict[str, Any]:
    document: dict[str, Any] = msgspec.to_builtins(results)
    document["results"] = [{"strategy": row["strategy"], **row} for row in document["results"]]
    return document


def to_json(results: Results) -> str:
    return format_document(to_document(results))


def format_document(document: dict[str, Any]) -> str:
    """One record to a line, so that two runs can be compared by eye and with diff."""

    def value(item: object) -> str:
        if isinstance(item, list | tuple) and item:
            return "[\n" + ",\n".join(f"  {json.dumps(each, allow_nan=False)}" for each in item) + "\n ]"
        return json.dumps(item, allow_nan=False)

    return "{\n" + ",\n".join(f" {json.dumps(key)}: {value(item)}" for key, item in document.items()) + "\n}\n"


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
