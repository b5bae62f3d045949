"""Comparing the rows of a positions file with the table, whether they came as text or as arrays."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from harness.games.family import family_of
from harness.tools.datasets.positions import table
from harness.tools.datasets.positions.csv_format import board_texts, move_texts
from harness.tools.datasets.positions.table import Ids, classes_of
from harness.tools.datasets.problems import FirstLines, Kind, Problem, ProblemLog, shortened
from strategies.game import Game
from strategies.symmetry import board_from_id

_ACCOUNTANTS_MINUS = re.compile(r"\((.+)\)|(.+)-")
_THOUSANDS = re.compile(r"[0-9]{1,3}([,.' \xa0\u202f][0-9]{3})+")


@dataclass(frozen=True, eq=False)
class Rows:
    """Some rows of one game. Their labels are text, and None where the file has no such column."""

    lines: NDArray[np.int64]
    ids: Ids
    value: Sequence[str]
    best: Sequence[str] | None
    symmetry_class: Sequence[str] | None


class Auditor:
    """The audit of one game's rows."""

    def __init__(self, game: Game, log: ProblemLog) -> None:
        table.check_solved(game)
        self._game, self._log = game, log
        self._ids = table.reachable_ids(game)
        self._first_lines = FirstLines(len(self._ids))

    def check(self, rows: Rows) -> None:
        places = np.searchsorted(self._ids, rows.ids).clip(max=len(self._ids) - 1)
        is_reachable = self._ids[places] == rows.ids
        self._report(Kind.IMPOSSIBLE, rows, np.flatnonzero(~is_reachable), lambda row: self._why_not(rows.ids[row]))
        self._check_labels(rows, np.flatnonzero(is_reachable))
        first = rows.lines.copy()
        first[is_reachable] = self._first_lines.record(places[is_reachable], rows.lines[is_reachable])
        repeats, unit = np.flatnonzero(first != rows.lines), self._log.unit
        self._report(Kind.DUPLICATE, rows, repeats, lambda row: (f"the same position as {unit} {first[row]}", None))

    def find_missing(self) -> None:
        """A file in which no two positions are symmetric is taken to want one of each class."""
        game, seen = self._game, self._first_lines.seen()
        absent, every = self._ids[~seen], f"all {len(self._ids):,} positions"
        if len(absent):
            classes, held = table.canonical_ids(game), self._ids[seen]
            if 0 < len(held) <= len(classes) and self._is_one_per_class(held, len(classes)):
                absent = classes[~np.isin(classes, classes_of(game, held))]
                every = f"one position of each of the {len(classes):,} classes"
        self._log.notes.append(f"A complete file has {every} of {game}.")
        self._log.add_many(Kind.MISSING, len(absent), self._missing(absent))

    def _is_one_per_class(self, held: Ids, classes: int) -> bool:
        least = classes_of(self._game, held)
        # A small sample of all positions repeats no class either, but it does not keep to the least of each.
        return len(np.unique(least)) == len(held) and (2 * len(held) > classes or bool((least == held).all()))

    def _check_labels(self, rows: Rows, reachable: NDArray[np.intp]) -> None:
        ids, chosen = rows.ids[reachable], reachable.tolist()
        values, best = table.solutions(self._game, ids)
        faults: dict[int, list[tuple[str, str]]] = {}
        for name, given, truth in (
            ("value", rows.value, map(str, values.tolist())),
            ("best", rows.best, move_texts(best)),
            ("symmetry_class", rows.symmetry_class, map(str, classes_of(self._game, ids).tolist())),
        ):
            if given is None:
                continue
            for row, right in zip(chosen, truth, strict=True):
                if given[row] != right and not self._means(name, given[row], right, int(rows.ids[row])):
                    message = f"{name} should be {right or 'empty'}, not {shortened(given[row]) or 'empty'}"
                    faults.setdefault(row, []).append((message, right))

        def explain(row: int) -> tuple[str, str]:
            return "; ".join(message for message, _ in faults[row]), faults[row][0][1]

        self._report(Kind.MISLABELLED, rows, np.array(sorted(faults), np.intp), explain)

    def _means(self, name: str, given: str, right: str, position: int) -> bool:
        """Is it the right label, only spelled another way?"""
        if name != "best":
            return _number(re.sub(r"\D", "", given) if _THOUSANDS.fullmatch(given) else given) == int(right)
        moves = {_number(word) for word in re.findall(r"[^\s,;|()\[\]{}]+", given)}
        family, board = family_of(self._game), board_from_id(self._game, position)
        return {move and family.canonical(board, move) for move in moves} == set(map(int, right.split()))

    def _why_not(self, position: np.int32) -> tuple[str, None]:
        try:
            family_of(self._game).check_reachable(board_from_id(self._game, int(position)))
        except ValueError as error:
            return f"no game of {self._game} reaches this board: {error}", None
        raise AssertionError(f"the table lacks the reachable position {position} of {self._game}")

    def _missing(self, ids: Ids) -> Iterator[Problem]:
        ids = ids[: self._log.limit]
        for rows in table.pieces(len(ids)):
            values = table.solutions(self._game, ids[rows])[0]
            for board, value in zip(board_texts(self._game, ids[rows]), values.tolist(), strict=True):
                yield Problem(None, board, f"not in the file; on {self._game} its value is {value}", str(value))

    def _report(
        self, kind: Kind, rows: Rows, found: NDArray[np.intp], explain: Callable[[int], tuple[str, str | None]]
    ) -> None:
        problems = (
            Problem(int(rows.lines[row]), board_texts(self._game, rows.ids[row : row + 1])[0], *explain(row))
            for row in map(int, found)
        )
        self._log.add_many(kind, len(found), problems)


def _number(text: str) -> int | None:
    """A whole number, however a spreadsheet has formatted it."""
    negative = _ACCOUNTANTS_MINUS.fullmatch(text)
    try:
        number = float(f"-{negative[1] or negative[2]}" if negative else text.replace("−", "-").replace(",", "."))
    except ValueError:
        return None
    return int(number) if number.is_integer() else None
