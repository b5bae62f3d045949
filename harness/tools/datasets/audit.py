"""Recognising a file of labelled data, checking every row of it against ground truth, and saying what was found."""

import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import chain, islice

from harness.errors import UsageError
from harness.report.content.numbers import count
from harness.system.text_input import display_name, open_bytes
from harness.tools.datasets.endgame import columns
from harness.tools.datasets.endgame.audit import audit_endgame
from harness.tools.datasets.orders.audit import audit_orders, is_orders_row
from harness.tools.datasets.positions import csv_format, npz_format
from harness.tools.datasets.positions.audit import audit_csv, audit_npz
from harness.tools.datasets.problems import DataFormat, Problem, ProblemKind, ProblemLog, shortened
from harness.tools.datasets.reading import Block, Line, blocks
from strategies.game import Game

_LINES_TO_RECOGNISE_BY = 300
_LINES_TO_LEARN_LAYOUT_FROM = 5_000
_USUAL_HEADINGS = 20  # room for those of an ARFF file
FORMAT = 1

_TITLES = {
    ProblemKind.MISLABELLED: "Wrong labels",
    ProblemKind.IMPOSSIBLE: "Impossible rows",
    ProblemKind.UNREADABLE: "Unreadable rows",
    ProblemKind.DUPLICATE: "Duplicates",
    ProblemKind.MISSING: "Missing rows",
}


@dataclass(frozen=True)
class Hints:
    """What a file may leave ambiguous."""

    game: Game | None = None
    labels: Sequence[str] | None = None
    """The words for "X has won" and for "X has not"."""
    marks: Sequence[str] | None = None
    """The words for X, O and a blank."""


@dataclass(frozen=True)
class Audit:
    name: str
    format: DataFormat
    log: ProblemLog


def audit(path: str, limit: int, hints: Hints, advance: Callable[[float], None] = lambda rows: None) -> Audit:
    """Stream a file, or standard input for `-`. Keep the first `limit` problems of each kind."""
    name, log = display_name(path), ProblemLog(limit)
    with open_bytes(path) as stream:
        if stream.peek(4).startswith(npz_format.MAGIC):
            with tempfile.TemporaryFile() as copy:  # an archive is read out of order, which a pipe or a .gz cannot do
                shutil.copyfileobj(stream, copy)
                audit_npz(name, copy, log, advance)
            return Audit(name, DataFormat.POSITIONS, log)
        return Audit(name, _audit_text(name, _reporting(blocks(stream, name), advance), log, hints), log)


def _audit_text(name: str, text: Iterator[Block], log: ProblemLog, hints: Hints) -> DataFormat:
    first = list(islice(text, 1))
    head = list(islice(chain.from_iterable(block.lines() for block in first), _LINES_TO_LEARN_LAYOUT_FROM))
    marks = columns.named_marks(hints.marks) if hints.marks else columns.USUAL_MARKS
    found = _recognise(name, head, marks)
    if found is DataFormat.ORDERS:
        audit_orders(head, chain(first, text), log)
    elif found is DataFormat.ENDGAME:
        audit_endgame(name, head, chain(first, text), log, marks, hints.labels)
    else:
        audit_csv(name, head, chain(first, text), log, hints.game)
    return found


def _recognise(name: str, head: Sequence[Line], marks: columns.Marks) -> DataFormat:
    if not head:
        raise UsageError(f"{name} has no rows")
    lines = [line for _, line in head[:_LINES_TO_RECOGNISE_BY]]
    votes = {
        DataFormat.ORDERS: sum(map(is_orders_row, lines)),
        DataFormat.POSITIONS: len(lines) if any(map(csv_format.is_header, lines)) else 0,
        DataFormat.ENDGAME: sum(columns.is_row(line, marks) for line in lines),
    }
    votes[DataFormat.POSITIONS] += sum(map(csv_format.is_row, lines))
    found = max(votes, key=votes.__getitem__)
    if votes[found] and 4 * votes[found] >= len(lines) - _USUAL_HEADINGS:
        return found
    if any(map(columns.has_numbered_cells, lines[-3:])):
        raise UsageError(
            f"{name} looks like endgame data with numbers for marks, and which is which is ambiguous. "
            "Give --marks X O BLANK, as in --marks 1 -1 0."
        )
    raise UsageError(
        f"{name} is in no format that audit knows. Line {head[0][0]} is {shortened(head[0][1])!r}, but a row of orders "
        "is like '123456789 1104', of endgame like 'x,x,x,x,o,o,x,o,o,positive', and of positions like "
        "'3x3,XO./.X./...,1,2 3 5 6 7 8,88'."
    )


def _reporting(text: Iterable[Block], advance: Callable[[float], None]) -> Iterator[Block]:
    for block in text:
        yield block
        advance(block.data.count(b"\n"))


def as_json(audit: Audit) -> dict[str, object]:
    log = audit.log
    return {
        "format": FORMAT,
        "file": audit.name,
        "dataset": audit.format,
        "rows": log.rows,
        "wrong": log.wrong,
        "assumption": log.assumption,
        **{kind.value: log.counts[kind] for kind in ProblemKind},
        "findings": [{"kind": kind, **asdict(problem)} for kind in ProblemKind for problem in log.problems[kind]],
        "read_as": log.notes,
    }


def as_text(audit: Audit) -> Iterator[str]:
    log = audit.log
    rows = f"{count(log.rows, 'row')} of {audit.format} data"
    if log.wrong:
        yield f"{audit.name}: {log.wrong:,} of {rows} {'is' if log.wrong == 1 else 'are'} wrong."
    else:
        complete = "" if log.counts.total() else ", repeated or missing"
        yield f"{audit.name}: {rows}, none wrong{complete}."
    if log.assumption:
        yield log.assumption
    for kind in ProblemKind:
        if total := log.counts[kind]:
            shown = log.problems[kind]
            yield f"\n{_TITLES[kind]}: {total:,}"
            yield from _table(shown, log.unit)
            if total > len(shown):
                yield f"  ... and {total - len(shown):,} more; --limit N shows N of each kind"
    yield "\nRead as: " + " ".join(log.notes)


def _table(problems: list[Problem], unit: str) -> Iterator[str]:
    places = [f"{unit} {problem.line}  " if problem.line else "" for problem in problems]
    place_width, row_width = max(map(len, places), default=0), max((len(each.row) for each in problems), default=0)
    for place, problem in zip(places, problems, strict=True):
        row = problem.row.replace("\t", " ")
        yield f"  {place:<{place_width}}{row:<{min(row_width, 40)}}  {problem.message}"
