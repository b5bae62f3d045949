"""The ranks that a report shows: tiers among the rows that are drawn, whichever release ranked them."""

import math
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable
from dataclasses import replace
from enum import Enum
from itertools import pairwise

from harness.results import MoveCost, Results, Row
from harness.stats import tiers

RANK_RULE = "Ranks are tiers: close rivals share one (=), and the next rank counts them all, as in 1, =2, =2, 4."
_NOT_RUN = MoveCost()


class By(Enum):
    """What a row can be ranked by. Each value is the field of the row that holds the rank."""

    COST = "rank"
    """Its time, or the size of a codec's output."""
    WORST_CASE = "worst_case"
    IN_SEARCH = "in_search"
    ACCURACY = "accuracy_rank"
    STRENGTH = "strength_rank"

    def timing(self, row: Row) -> Row | MoveCost:
        return (getattr(row, self.value) or _NOT_RUN) if self in OTHER_WORKLOADS else row

    def rank(self, row: Row) -> int | None:
        return self.timing(row).rank if self in OTHER_WORKLOADS else getattr(row, self.value)

    def with_rank(self, row: Row, rank: int | None) -> Row:
        value = replace(self.timing(row), rank=rank) if self in OTHER_WORKLOADS else rank
        return replace(row, **{self.value: value})  # type: ignore[arg-type]

    def figure(self, row: Row) -> float:
        """Lower is better, and a row without the figure has infinity. Equal gaps count alike, so a time is a log."""
        if self in (By.ACCURACY, By.STRENGTH):
            score = row.accuracy if self is By.ACCURACY else row.elo
            return -score.median if score else math.inf
        seconds = self.timing(row).seconds
        return row.bits or (math.log(seconds.median) if seconds and seconds.median > 0 else math.inf)

    def order(self, row: Row) -> tuple[float, float]:
        return self.rank(row) or math.inf, self.figure(row)


OTHER_WORKLOADS = {By.WORST_CASE: "at worst", By.IN_SEARCH: "in a search"}
"""Those of a win check, besides typical games."""


def rank_text(rank: int | None, ranks: Iterable[int | None], prefix: str = "") -> str:
    """`=2` if `ranks`, which include this one, have it twice; otherwise the rank after `prefix`."""
    return f"{'=' if list(ranks).count(rank) > 1 else prefix}{rank}" if rank else ""


def ranked_among(shown: Results, whole: Results) -> Results:
    """`shown`, which is all or a part of `whole`, with each row once and with ranks among those that it holds."""
    rows = {(row.strategy, row.task, row.game): row for row in shown.results}
    for by in By:
        tables: dict[Hashable, dict[str, Row]] = defaultdict(dict)
        for row in filter(by.rank, whole.results):
            is_by_time = by not in (By.ACCURACY, By.STRENGTH) and not row.bits
            tables[row.task, row.game, is_by_time and by.timing(row).machine][row.strategy] = row
        for table in tables.values():
            keys = {name: key for name, row in table.items() if (key := (name, row.task, row.game)) in rows}
            ranks = tiers.ranks({name: rank for name, rank in _in_tiers(by, table.values()).items() if name in keys})
            rows |= {key: by.with_rank(rows[key], ranks.get(name)) for name, key in keys.items()}
    return replace(shown, results=tuple(rows.values()))


def _in_tiers(by: By, rows: Collection[Row]) -> dict[str, int]:
    """Releases up to 1.1 stored no tiers. Their rank of r says only that the first r - 1 rows are clearly ahead."""
    figures = {row.strategy: by.figure(row) for row in rows if by.figure(row) < math.inf}
    stored = {row.strategy: by.rank(row) or 0 for row in rows if row.strategy in figures}
    order = sorted(figures, key=lambda name: (figures[name], stored[name]))
    if all(rank in (above, place) for place, (above, rank) in enumerate(pairwise([0, *map(stored.get, order)]), 1)):
        return stored
    return tiers.ranks(figures, lambda better, worse: better in order[: stored[worse] - 1])
