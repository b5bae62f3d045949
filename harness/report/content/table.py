"""Tables with no markup in them, and the rankings as such tables. Each format has a `draw` for any table."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from harness.report.content import numbers
from harness.report.content.explanation import score
from harness.report.content.leaderboard import Contest, ContestGroup, Leaderboard, Placing, cost, game_order
from harness.results import MatrixPoint
from harness.terms import Task, Verdict


@dataclass(frozen=True)
class Column:
    title: str
    holds: Literal["numbers", "ranks", "words", "prose"] = "numbers"
    warning: str = ""

    @property
    def left_aligned(self) -> bool:
        return self.holds in ("words", "prose")


@dataclass(frozen=True)
class Name:
    strategy: str
    task: Task
    mine: bool


@dataclass(frozen=True)
class Judged:
    """Text in the colour of a verdict."""

    text: str
    verdict: Verdict


Cell = str | Name | Judged | Placing


@dataclass(frozen=True)
class Table:
    columns: Sequence[Column]
    rows: Sequence[Sequence[Cell]]

    def without(self, *titles: str) -> "Table":
        return self._only([index for index, column in enumerate(self.columns) if column.title not in titles])

    def filled(self) -> "Table":
        """Without its empty columns."""
        return self._only([index for index in range(len(self.columns)) if any(row[index] for row in self.rows)])

    def _only(self, kept: Sequence[int]) -> "Table":
        return Table([self.columns[index] for index in kept], [[row[index] for index in kept] for row in self.rows])


def name_cell(leaderboard: Leaderboard, strategy: str, task: Task) -> Name:
    return Name(strategy, task, leaderboard.is_mine(strategy, task))


def ranking(leaderboard: Leaderboard, contest: Contest) -> Table:
    """One contest in detail."""
    rows: list[list[Cell]] = []
    for row in contest.rows:
        placing = leaderboard.placing(row, contest.rows)
        rank = placing.rank() or (Judged(placing.fault, placing.fault) if placing.fault else "-")
        interval = numbers.duration_range(row.seconds) if row.seconds else ""
        ratio = numbers.times(row.ratio.median) if row.ratio and row.rank else ""
        figures = placing.time(">"), interval, ratio, f"{row.nodes:,}" if row.nodes else "", score(row) or ""
        rows.append([rank, name_cell(leaderboard, row.strategy, contest.task), *figures])
    columns = map(Column, ("time", "95% interval", "to best", "nodes", "right"))
    return Table([Column("rank", "ranks"), Column("strategy", "words"), *columns], rows).filled()


def overview(leaderboard: Leaderboard, group: ContestGroup) -> Table:
    """A row for each strategy, and a column for each contest."""
    columns = [Column(contest.title, warning="noisy" if contest.noisy else "") for contest in group.contests]
    rows: list[list[Cell]] = [
        [
            name_cell(leaderboard, name, group.task),
            *(leaderboard.placing(row, each.rows) if (row := each.row_of(name)) else "" for each in group.contests),
        ]
        for name in group.names
    ]
    return Table([Column("Strategy", "words"), *columns], rows)


def matrices(leaderboard: Leaderboard) -> dict[str, Table]:
    """Each search on each win check, by game. A search is timed on one machine, and only compared with itself."""
    points = leaderboard.results.matrix
    games = sorted(dict.fromkeys(point.game for point in points), key=game_order)
    return {game: _matrix(leaderboard, [point for point in points if point.game == game]) for game in games}


def _matrix(leaderboard: Leaderboard, points: Sequence[MatrixPoint]) -> Table:
    """The win checks are fastest first under the first search, followed by any that were not ranked."""
    searches = list(dict.fromkeys(point.search for point in points))
    ordered = sorted(points, key=lambda each: (each.rank is None, each.search != searches[0], cost(each) or 0))
    placings = {
        (point.search, point.check): Placing(point, [each for each in points if each.search == point.search])
        for point in points
    }
    rows: list[list[Cell]] = [
        [name_cell(leaderboard, check, Task.WIN_CHECK), *(placings.get((search, check), "") for search in searches)]
        for check in dict.fromkeys(point.check for point in ordered)
    ]
    return Table([Column("Win check", "words"), *map(Column, searches)], rows)
