"""Auditing a positions file, as CSV or as .npz."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import zip_longest
from typing import IO, Any
from zipfile import ZipFile

import numpy as np
from numpy.typing import NDArray

from harness.errors import UsageError
from harness.games.family import family_of
from harness.games.notation import parse_game
from harness.tools.datasets.positions.compare import Auditor, Rows
from harness.tools.datasets.positions.csv_format import CsvColumns, find_columns, find_headings, move_texts, read_id
from harness.tools.datasets.positions.npz_format import FORMAT, KIND, read_in_pieces
from harness.tools.datasets.positions.table import check_solved, ids_of
from harness.tools.datasets.problems import Kind, Problem, ProblemLog, shortened
from harness.tools.datasets.reading import SEPARATORS, Block, Line
from strategies.game import EMPTY, Game, O, X
from strategies.support.npz import array_names, open_archive, read_array

_parse_game = lru_cache(maxsize=256)(parse_game)


def audit_csv(name: str, head: Sequence[Line], blocks: Iterable[Block], log: ProblemLog, game: Game | None) -> None:
    headings = find_headings(head)
    first_rows = list(headings.rows(head))
    if not first_rows:
        raise UsageError(f"{name} has column names but no rows")
    layout = find_columns(first_rows, headings)
    if "value" not in layout.columns:
        raise UsageError(f"{name} has boards, but no column of values after them")
    if "game" not in layout.columns:
        game = game or _only_game(name, first_rows, layout)
    headings.note(log)
    columns = ", ".join(f"{name} in {column + 1}" for name, column in layout.columns.items())
    log.notes.append(f"Fields are separated by {SEPARATORS[layout.separator]}, with {columns}.")

    auditors: dict[Game, Auditor] = {}
    for block in blocks:
        for each, rows in _text_rows(headings.rows(block.lines()), layout, game, log):
            if each not in auditors:
                auditors[each] = Auditor(each, log)
            auditors[each].check(rows)
    for auditor in auditors.values():
        auditor.find_missing()


def _only_game(name: str, rows: Sequence[Line], layout: CsvColumns) -> Game:
    """A board shows its size but not k, nor whether it turns. Only 3x3 is safe to assume."""
    shapes = [[len(row) for row in (layout.read(line)[1] or "").split("/")] for _, line in rows[:20]]
    if 2 * sum(shape in ([3, 3, 3], [9]) for shape in shapes) <= len(shapes):
        raise UsageError(f"{name} does not say which game its boards are from. Name it, as in --games 4x4k3.")
    return Game(3, 3, 3)


def _text_rows(
    lines: Iterable[Line], layout: CsvColumns, game: Game | None, log: ProblemLog
) -> Iterator[tuple[Game, Rows]]:
    by_game: dict[Game, list[tuple[Any, ...]]] = {}
    for number, line in lines:
        log.rows += 1
        named, board, *labels = layout.read(line)
        try:
            each = game if game and named is None else _parse_game(named or "")
            position = read_id(each, board or "")
        except UsageError as error:
            log.add(Kind.UNREADABLE, Problem(number, shortened(line), str(error)))
        else:
            by_game.setdefault(each, []).append((number, position, *labels))
    for each, records in by_game.items():
        check_solved(each)
        numbers, ids, values, *others = zip(*records, strict=True)
        best, classes = (None if column[0] is None else column for column in others)
        yield each, Rows(np.array(numbers, np.int64), np.array(ids, np.int32), values, best, classes)


def audit_npz(name: str, file: IO[bytes], log: ProblemLog, advance: Callable[[float], None]) -> None:
    log.unit = "row"
    log.notes.append("Rows are numbered from 1.")
    try:
        with open_archive(file, KIND, FORMAT) as archive:
            game = parse_game(str(read_array(archive, "game")))
            auditor = Auditor(game, log)
            for arrays in _array_pieces(archive, game):
                auditor.check(_array_rows(arrays, log))
                advance(len(arrays["board"]))
    except ValueError as error:
        raise UsageError(f"cannot audit {name}: {error}") from None
    auditor.find_missing()


def _array_pieces(archive: ZipFile, game: Game) -> Iterator[dict[str, NDArray[Any]]]:
    shapes = {"board": (game.cells,), "value": (), "best": (family_of(game).move_count,), "symmetry_class": ()}
    names = [name for name in shapes if name in array_names(archive)]
    if names[:2] != ["board", "value"]:
        raise ValueError("it needs arrays named board and value")
    for parts in zip_longest(*(read_in_pieces(archive, name, shapes[name]) for name in names), fillvalue=()):
        if len(set(map(len, parts))) > 1:
            raise ValueError(f"its arrays {', '.join(names)} are not equally long")
        yield dict(zip(names, map(np.asarray, parts), strict=True))


def _array_rows(arrays: dict[str, NDArray[Any]], log: ProblemLog) -> Rows:
    boards = arrays["board"]
    lines = log.rows + 1 + np.arange(len(boards), dtype=np.int64)
    log.rows += len(boards)
    is_board = np.isin(boards, (X, O, EMPTY)).all(axis=1)
    others = np.flatnonzero(~is_board)
    message = "a cell is 1 for X, -1 for O, or 0"
    problems = (Problem(int(lines[row]), shortened(str(boards[row].tolist())), message) for row in others)
    log.add_many(Kind.UNREADABLE, len(others), problems)

    def texts(name: str) -> list[str]:
        return list(map(str, arrays[name][is_board].tolist()))

    best = move_texts(arrays["best"][is_board] != 0) if "best" in arrays else None
    classes = texts("symmetry_class") if "symmetry_class" in arrays else None
    return Rows(lines[is_board], ids_of(boards[is_board].astype(np.int8)), texts("value"), best, classes)
