"""The rows of a run, gathered by strategy and by contest."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from harness.games.notation import parse_game
from harness.report.content.numbers import duration, round_duration
from harness.report.content.palette import MUTED, Look, looks
from harness.results import Control, MatrixPoint, Results, Row, Timing, unranked
from harness.terms import Task, Verdict

WORST_FIRST = (Verdict.WRONG, Verdict.CRASHED, Verdict.TIMEOUT, Verdict.CORRECT, Verdict.UNSUPPORTED)
"""Declining one game takes nothing from being right on another, so `unsupported` comes last."""


def game_order(name: str | None) -> tuple[int, int, str]:
    if name is None:
        return 0, 0, ""
    game = parse_game(name)
    return game.cells, game.k, name


def worst(verdicts: Iterable[Verdict]) -> Verdict:
    return min(verdicts, key=WORST_FIRST.index)


def either(verdicts: Iterable[Verdict | None]) -> str:
    """Those that occur, as in `wrong or crashed`."""
    return " or ".join(sorted(set(filter(None, verdicts)), key=WORST_FIRST.index))


def cost(timing: Timing) -> float | None:
    """The median, or the bound where the timing cap was passed."""
    return timing.seconds.median if timing.seconds else timing.slower_than


def extent(timing: Timing) -> tuple[float, ...]:
    """The times that an axis must hold to show it: the ends of its interval, or its bound."""
    return (timing.seconds.low, timing.seconds.high) if timing.seconds else (timing.slower_than or 0,)


@dataclass(frozen=True)
class ContestantResults:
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
class Placing:
    """A time and its rank: what a cell of a ranking says, in any format."""

    timing: Row | MatrixPoint
    rivals: Sequence[Timing]
    """All that it was ranked among, itself included."""
    barred_as: Verdict | None = None

    @property
    def tied(self) -> bool:
        return self.timing.rank is not None and sum(each.rank == self.timing.rank for each in self.rivals) > 1

    @property
    def fault(self) -> Verdict | None:
        return self.timing.verdict if self.timing.verdict.is_fault else self.barred_as

    @property
    def status(self) -> str:
        """Why it has no rank, in a word or two; empty if it has one."""
        timing = self.timing
        if timing.verdict is not Verdict.CORRECT:
            return str(timing.verdict)
        if self.barred_as:
            return f"{self.barred_as} elsewhere"
        if timing.rank:
            return ""
        return "over the cap" if timing.slower_than else "unranked" if timing.seconds else "not timed"

    def rank(self, prefix: str = "") -> str:
        """`=2` in a tie, otherwise the rank after `prefix`; empty if it has none."""
        return f"{'=' if self.tied else prefix}{self.timing.rank}" if self.timing.rank else ""

    def time(self, over: str = "over ", digits: int = 3) -> str:
        """The median, or the word `over` and a lower bound; empty if it was not timed."""
        if self.timing.seconds:
            return duration(self.timing.seconds.median, digits)
        return over + round_duration(self.timing.slower_than) if self.timing.slower_than else ""


@dataclass(frozen=True)
class Contest:
    """The strategies that were compared at one task and game on one machine, best first."""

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

    def row_of(self, name: str) -> Row | None:
        return next((row for row in self.rows if row.strategy == name), None)


@dataclass(frozen=True)
class ContestGroup:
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
        self._contestants = {key: ContestantResults(*key, tuple(found)) for key, found in rows.items()}
        self.contestants = sorted(self._contestants.values(), key=lambda each: (not each.mine, each.name))
        """The user's own come first."""
        self.tasks = [task for task in dict.fromkeys([*Task, *(task for _, task in rows)]) if task]
        self.timed_tasks = [task for task in self.tasks if task != Task.ENCODING]
        """Those that rank by time. Encodings rank by length, and have a section of their own."""
        self._unranked = unranked(results.results)

    def is_mine(self, name: str, task: Task | None) -> bool:
        return (name, task) in self._contestants and self._contestants[name, task].mine

    def barred_as(self, name: str, task: Task | None) -> Verdict | None:
        """The verdict, on any game, that bars it from every ranking."""
        return self._contestants[name, task].verdict if (name, task) in self._unranked else None

    def placing(self, row: Row, rivals: Sequence[Row]) -> Placing:
        return Placing(row, rivals, self.barred_as(row.strategy, row.task))

    def look(self, name: str, task: Task | None) -> Look:
        return self._looks.get(task, {}).get(name) or Look(MUTED, "o")

    @cached_property
    def _looks(self) -> dict[Task | None, dict[str, Look]]:
        """Strategies at different tasks never share a chart, so each task has the whole palette."""
        names = {task: [each.name for each in self.contestants_at(task)] for task in self.tasks}
        return {task: looks(names[task], (name for name in names[task] if self.is_mine(name, task))) for task in names}

    def machine_of(self, timing: Timing) -> str:
        return timing.machine or self.results.environment.machine

    @property
    def faulty(self) -> list[ContestantResults]:
        return [contestant for contestant in self.contestants if contestant.verdict.is_fault]

    def contestants_at(self, task: Task | None) -> list[ContestantResults]:
        return [contestant for contestant in self.contestants if contestant.task == task]

    @cached_property
    def contests(self) -> list[Contest]:
        by_game: dict[tuple[Task, str], list[Row]] = defaultdict(list)
        for row in self.results.results:
            if row.task in self.timed_tasks and row.task and row.game and row.verdict is not Verdict.UNSUPPORTED:
                by_game[row.task, row.game].append(row)
        keys = sorted(by_game, key=lambda key: (self.tasks.index(key[0]), game_order(key[1])))
        return [contest for key in keys for contest in self._by_machine(*key, by_game[key])]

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
        return [contest for contest in self.contests if contest.task == task]

    def featured_contest(self, task: Task) -> Contest | None:
        """The largest game among those with the most ranked strategies."""
        return max(reversed(self.contests_at(task)), key=lambda contest: len(contest.ranked), default=None)

    def groups(self, task: Task) -> list[ContestGroup]:
        contests = self.contests_at(task)
        series = self.results.series if task == Task.WIN_CHECK else {}
        groups = [
            ContestGroup(task, name, tuple(contest for contest in contests if contest.game in games))
            for name, games in series.items()
        ]
        groups = [group for group in groups if len(group.contests) > 1]
        shown = {contest.game for group in groups for contest in group.contests}
        rest = tuple(contest for contest in contests if contest.game not in shown)
        return [*groups, ContestGroup(task, None, rest)] if rest else groups
