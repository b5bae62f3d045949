"""The rows of a run, gathered by strategy and by contest."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from harness.games.notation import parse_game
from harness.report.content.palette import MUTED, Look, looks
from harness.results import Control, Results, Row, Timing
from harness.terms import Clock, Task, Verdict

RANKED_TASKS = (Task.WIN_CHECK, Task.MOVE_SELECTION)
"""Encodings compete on length, and have a section of their own."""

WORST_FIRST = (Verdict.WRONG, Verdict.CRASHED, Verdict.TIMEOUT, Verdict.CORRECT, Verdict.UNSUPPORTED)
"""Declining one game takes nothing from being right on another, so `unsupported` comes last."""


def game_order(name: str | None) -> tuple[int, int, str]:
    if name is None:
        return 0, 0, ""
    game = parse_game(name)
    return game.cells, game.k, name


def worst(verdicts: Iterable[Verdict]) -> Verdict:
    return min(verdicts, key=WORST_FIRST.index)


def cost(timing: Timing) -> float | None:
    """The median, or the bound that stands in for it."""
    return timing.seconds.median if timing.seconds else timing.slower_than


@dataclass(frozen=True)
class Contestant:
    """One strategy at one task, with its rows from the smallest game up."""

    name: str
    task: Task | None
    rows: tuple[Row, ...]

    @property
    def mine(self) -> bool:
        return self.rows[0].source is not None

    @cached_property
    def verdict(self) -> Verdict:
        return worst(row.verdict for row in self.rows)

    @property
    def main_row(self) -> Row:
        """The row that best shows its verdict: the one on the smallest game, with a board if any has one."""
        rows = [row for row in self.rows if row.verdict is self.verdict]
        return next((row for row in rows if row.counterexample), rows[0])

    @property
    def other_faults(self) -> list[Row]:
        main_row = self.main_row
        return [row for row in self.rows if row.verdict.is_fault and row is not main_row]

    @property
    def warnings(self) -> list[str]:
        """Each once, and with its game where there are several."""
        games = {warning: row.game for row in reversed(self.rows) for warning in row.warnings}
        return [text if len(self.rows) == 1 else f"{text} ({game})" for text, game in reversed(games.items())]


@dataclass(frozen=True)
class Contest:
    """The strategies that met at one task and game on one machine, best first."""

    task: Task
    game: str
    machine: str
    rows: tuple[Row, ...]
    control: Control | None
    title: str
    """The game, with the machine if the game was timed on several."""

    @property
    def ranked(self) -> list[Row]:
        return [row for row in self.rows if row.rank and row.seconds]

    @property
    def winners(self) -> list[Row]:
        return [row for row in self.ranked if row.rank == 1]

    @property
    def noisy(self) -> bool:
        return self.control is not None and self.control.noisy

    def is_tied(self, row: Row) -> bool:
        return row.rank is not None and sum(other.rank == row.rank for other in self.rows) > 1

    def row_of(self, name: str) -> Row | None:
        return next((row for row in self.rows if row.strategy == name), None)


@dataclass(frozen=True)
class Table:
    """Contests to show side by side: a series, or the games that are in none."""

    task: Task
    series: str | None
    contests: tuple[Contest, ...]

    @property
    def names(self) -> list[str]:
        """Best first on the largest game that ranks each, with those that went furthest before the others."""
        order: dict[str, tuple[int, int]] = {}
        for index, contest in enumerate(self.contests, 1):
            for place, row in enumerate(contest.rows):
                if row.rank or row.strategy not in order:
                    order[row.strategy] = (-index if row.rank else 0, place)
        return sorted(order, key=lambda name: order[name])


class Leaderboard:
    def __init__(self, results: Results) -> None:
        self.results = results
        rows: dict[tuple[str, Task | None], list[Row]] = defaultdict(list)
        for row in sorted(results.results, key=lambda row: game_order(row.game)):
            rows[row.strategy, row.task].append(row)
        self._contestants = {key: Contestant(*key, tuple(found)) for key, found in rows.items()}
        self.contestants = sorted(
            self._contestants.values(), key=lambda contestant: (not contestant.mine, contestant.name)
        )
        """The user's own come first."""

    def contestant(self, name: str, task: Task | None) -> Contestant | None:
        return self._contestants.get((name, task))

    def is_mine(self, name: str, task: Task | None) -> bool:
        contestant = self.contestant(name, task)
        return contestant is not None and contestant.mine

    def is_wrong(self, name: str, task: Task | None) -> bool:
        """On any game, which bars it from every ranking."""
        contestant = self.contestant(name, task)
        return contestant is not None and contestant.verdict is Verdict.WRONG

    def look(self, name: str, task: Task | None) -> Look:
        return self._looks.get(task, {}).get(name) or Look(MUTED, "o")

    @cached_property
    def _looks(self) -> dict[Task | None, dict[str, Look]]:
        """Strategies at different tasks never share a chart, so each task has the whole palette."""
        return {
            task: looks(
                (contestant.name for contestant in self.contestants if contestant.task is task),
                (contestant.name for contestant in self.contestants if contestant.task is task and contestant.mine),
            )
            for task in Task
        }

    def machine_of(self, timing: Timing) -> str:
        return timing.machine or self.results.environment.machine

    @property
    def faulty(self) -> list[Contestant]:
        return [contestant for contestant in self.contestants if contestant.verdict.is_fault]

    @property
    def on_wall_clock(self) -> list[str]:
        return [
            contestant.name
            for contestant in self.contestants
            if any(row.clock is Clock.WALL for row in contestant.rows)
        ]

    @cached_property
    def contests(self) -> list[Contest]:
        met: dict[tuple[Task, str], list[Row]] = defaultdict(list)
        for row in self.results.results:
            if row.task in RANKED_TASKS and row.task and row.game and row.verdict is not Verdict.UNSUPPORTED:
                met[row.task, row.game].append(row)
        keys = sorted(met, key=lambda key: (RANKED_TASKS.index(key[0]), game_order(key[1])))
        return [contest for key in keys for contest in self._by_machine(*key, met[key])]

    def _by_machine(self, task: Task, game: str, rows: list[Row]) -> list[Contest]:
        """Rows with no time have no machine, and are listed with the first."""
        machines = sorted({self.machine_of(row) for row in rows if cost(row)})
        control = next((each for each in self.results.controls if (each.task, each.game) == (task, game)), None)
        rows = sorted(rows, key=lambda row: (row.rank or math.inf, cost(row) or math.inf, row.strategy))
        return [
            Contest(
                task,
                game,
                machine,
                tuple(row for row in rows if (self.machine_of(row) if cost(row) else machines[0]) == machine),
                control,
                f"{game} on {machine}" if len(machines) > 1 else game,
            )
            for machine in machines
        ]

    def contests_at(self, task: Task | None) -> list[Contest]:
        return [contest for contest in self.contests if contest.task is task]

    def showcase(self, task: Task) -> Contest | None:
        """The largest game among those with the most ranked strategies."""
        return max(reversed(self.contests_at(task)), key=lambda contest: len(contest.ranked), default=None)

    def tables(self, task: Task) -> list[Table]:
        contests = self.contests_at(task)
        series = self.results.series if task is Task.WIN_CHECK else {}
        tables = [
            Table(task, name, tuple(contest for contest in contests if contest.game in games))
            for name, games in series.items()
        ]
        tables = [table for table in tables if len(table.contests) > 1]
        shown = {contest.game for table in tables for contest in table.contests}
        rest = tuple(contest for contest in contests if contest.game not in shown)
        return [*tables, Table(task, None, rest)] if rest else tables

    def status(self, row: Row) -> str:
        """Why a row has no rank, in a word or two; empty if it has one."""
        if row.verdict is not Verdict.CORRECT:
            return str(row.verdict)
        if self.is_wrong(row.strategy, row.task):
            return "wrong elsewhere"
        return "" if row.rank else "over the cap" if row.slower_than else "unranked" if row.seconds else "not timed"
