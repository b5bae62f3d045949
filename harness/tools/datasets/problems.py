"""What an audit finds. Everything is counted, but only the first few of each kind are kept."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import islice

import numpy as np
from numpy.typing import NDArray

_QUOTED_LENGTH = 100


class DataFormat(StrEnum):
    ORDERS = "orders"
    ENDGAME = "endgame"
    POSITIONS = "positions"


class ProblemKind(StrEnum):
    MISLABELLED = "mislabelled"
    IMPOSSIBLE = "impossible"
    UNREADABLE = "unreadable"
    DUPLICATE = "duplicate"
    MISSING = "missing"

    @property
    def is_fault(self) -> bool:
        """Does it make a row wrong? A row has at most one fault, and may be a duplicate as well."""
        return self not in (ProblemKind.DUPLICATE, ProblemKind.MISSING)


@dataclass(frozen=True)
class Problem:
    line: int | None
    """From 1; in an .npz file, the row. A missing row has none."""
    row: str
    message: str
    expected: str | None = None
    """The right label, as the file would write it."""


@dataclass
class ProblemLog:
    limit: int
    """How many problems of each kind to keep."""
    rows: int = 0
    counts: Counter[ProblemKind] = field(default_factory=Counter)
    problems: dict[ProblemKind, list[Problem]] = field(default_factory=lambda: {kind: [] for kind in ProblemKind})
    notes: list[str] = field(default_factory=list)
    """How the file was read, in sentences."""
    assumption: str | None = None
    """What the verdict rests on that the file cannot confirm."""
    unit: str = "line"

    @property
    def wrong(self) -> int:
        return sum(count for kind, count in self.counts.items() if kind.is_fault)

    def add(self, kind: ProblemKind, problem: Problem) -> None:
        self.add_many(kind, 1, [problem])

    def add_many(self, kind: ProblemKind, count: int, problems: Iterable[Problem]) -> None:
        """Count them all. Pass a generator: those past the limit are never built."""
        self.counts[kind] += count
        kept = self.problems[kind]
        kept.extend(islice(problems, min(count, self.limit - len(kept))))


class FirstLines:
    """The line on which each of a known set of rows, numbered from 0, first appears."""

    def __init__(self, size: int) -> None:
        self._lines = np.zeros(size, np.int64)

    def record(self, rows: NDArray[np.intp], lines: NDArray[np.int64]) -> NDArray[np.int64]:
        """Note that these rows are on these ascending lines. Return the first line of each."""
        distinct, first = np.unique(rows, return_index=True)
        is_new = self._lines[distinct] == 0
        self._lines[distinct[is_new]] = lines[first[is_new]]
        return self._lines[rows]

    def seen(self) -> NDArray[np.bool_]:
        return self._lines > 0


def shortened(text: str) -> str:
    return text if len(text) <= _QUOTED_LENGTH else text[: _QUOTED_LENGTH - 3] + "..."
