"""The two ways to gather a run's rows: by strategy, and by the contest in which they were compared."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from harness.games.notation import parse_game
from harness.report.content.numbers import duration, time_or_cap
from harness.report.content.palette import Look
from harness.report.content.ranks import By, rank_text
from harness.report.content.table import Name
from harness.report.content.words import anchor, task_words
from harness.results import Control, Row, Timing, unranked
from harness.terms import SOLVED_WHOLE, Coverage, Task, Verdict

WORST_FIRST = (Verdict.WRONG, Verdict.CRASHED, Verdict.TIMEOUT, Verdict.CORRECT, Verdict.UNSUPPORTED)
"""Declining one game takes nothing from being right on another, so `unsupported` comes last."""
_NOTABLE_SETUP = 0.5
"""Seconds. Importing numpy takes less."""
_NOTABLE_SETUP_OF_A_SELECTOR = 0.01
"""That is enough to solve a small game, which would then seem to cost nothing."""


def game_order(name: str | None) -> tuple[int, int, str]:
    if name is None:
        return 0, 0, ""
    game = parse_game(name)
    return game.cells, game.k, name


def worst(verdicts: Iterable[Verdict]) -> Verdict:
    return min(verdicts, key=WORST_FIRST.index)


def cost(timing: Timing) -> float:
    """The median time, or the bound where the timing cap was passed, or 0 if it was not timed."""
    return timing.seconds.median if timing.seconds else timing.slower_than or 0


@dataclass(frozen=True)
class ContestantResults:
    """One strategy at one task, with its rows from the smallest game up."""

    name: str
    task: Task | None
    rows: tuple[Row, ...]
    look: Look

    @property
    def mine(self) -> bool:
        return self.rows[0].source is not None

    @cached_property
    def verdict(self) -> Verdict:
        return worst(row.verdict for row in self.rows)

    @cached_property
    def barred_as(self) -> Verdict | None:
        """The verdict, on any game, that bars it from every ranking by time."""
        return self.verdict if unranked(self.rows) else None

    @property
    def main_row(self) -> Row:
        """The row that best shows its verdict: the one on the smallest game, with a board if any has one."""
        rows = [row for row in self.rows if row.verdict is self.verdict]
        return next((row for row in rows if row.counterexample), rows[0])

    @property
    def other_faults(self) -> list[Row]:
        return [row for row in self.rows if row.verdict.is_fault and row is not self.main_row]

    @property
    def rests_on_a_sample(self) -> bool:
        """On some game that it passed, not every case was tried."""
        return any(row.verdict is Verdict.CORRECT and row.coverage is not Coverage.EXHAUSTIVE for row in self.rows)

    @property
    def is_fallible(self) -> bool:
        """A selector whose only fault is that some of its moves are not the best."""
        faults = [row for row in self.rows if row.verdict.is_fault]
        legal = all(row.verdict is Verdict.WRONG and not row.illegal_moves for row in faults)
        return self.task == Task.MOVE_SELECTION and bool(faults) and legal

    @property
    def warnings(self) -> list[str]:
        """Each once, and with its game where there are several."""
        games = {warning: row.game for row in reversed(self.rows) for warning in row.warnings}
        return [text if len(self.rows) == 1 else f"{text} ({game})" for text, game in reversed(games.items())]

    @property
    def anchor(self) -> str:
        return anchor("about", self.task, self.name)

    @property
    def fault_anchor(self) -> str:
        return anchor("fault", self.task, self.name)

    def label(self, note: str = "") -> Name:
        """For a table or a chart."""
        return Name(self.name, self.look, self.rows[0].description, self.anchor, note)

    def why_untimed(self, game: str) -> str:
        """Why a contest on this game has no time for it."""
        row = next((row for row in self.rows if row.game == game), None)
        if row and row.verdict is not Verdict.CORRECT:
            return "cannot play" if row.verdict is Verdict.UNSUPPORTED else "not timed"
        if row and cost(row):
            return "other machine"
        if any(each.slower_than and game_order(each.game) < game_order(game) for each in self.rows):
            return "too slow"
        return "not timed" if row else "not run"


@dataclass(frozen=True, eq=False)
class Contest:
    """The strategies that were compared at one task and game, on one machine."""

    task: Task
    game: str
    machine: str
    title: str
    """The game, with the machine if the game was timed on several."""
    rows: tuple[Row, ...]
    contestants: Mapping[str, ContestantResults]
    """All at this task, whether or not they are in the contest."""
    control: Control | None

    @property
    def anchor(self) -> str:
        return anchor(self.task, *self.title.split())

    @property
    def heading(self) -> str:
        return f"{task_words(self.task).title} on {self.title}"

    @property
    def noisy(self) -> bool:
        return self.control is not None and self.control.noisy

    @cached_property
    def by(self) -> By:
        """Its main ranking. On a board that is too large to solve, selectors rank by their play, not their cost."""
        if self.task is not Task.MOVE_SELECTION or parse_game(self.game).cells <= SOLVED_WHOLE:
            return By.COST
        return By.STRENGTH if any(row.elo for row in self.rows) else By.ACCURACY

    @property
    def is_played(self) -> bool:
        return self.by is not By.COST

    @cached_property
    def entries(self) -> list["Entry"]:
        """Best first."""
        rows = sorted(self.rows, key=lambda row: (self.by.order(row), By.COST.order(row), not cost(row)))
        return [Entry(row, self.contestants[row.strategy], self) for row in rows]

    def entry_of(self, name: str) -> "Entry | None":
        return next((entry for entry in self.entries if entry.name == name), None)

    def ranked(self, by: By | None = None) -> list["Entry"]:
        """Those that have a rank, best first. Without `by`, here and in `Entry`, it is the main one."""
        by = by or self.by
        return sorted((entry for entry in self.entries if by.rank(entry.row)), key=lambda entry: by.order(entry.row))

    def winners(self, by: By | None = None) -> list[str]:
        return [row.strategy for row in sorted(self.rows, key=self.by.order) if (by or self.by).rank(row) == 1]


@dataclass(frozen=True, eq=False)
class Entry:
    """One strategy in one contest: what a row of a table, a point of a chart or a sentence is about."""

    row: Row
    contestant: ContestantResults
    contest: Contest

    @property
    def name(self) -> str:
        return self.row.strategy

    def rank(self, by: By | None = None, prefix: str = "") -> str:
        """`=2` in a tie, otherwise the rank after `prefix`; empty if it has none."""
        by = by or self.contest.by
        return rank_text(by.rank(self.row), map(by.rank, self.contest.rows), prefix)

    def place(self, by: By | None = None) -> str:
        """`2 of 9`, or `joint 2 of 9`."""
        return f"{self.rank(by).replace('=', 'joint ')} of {len(self.contest.ranked(by))}"

    @property
    def standing(self) -> str:
        """Its rank by cost, as `#2` or `=2`, or else why it has none."""
        if self.row.verdict is not Verdict.CORRECT:
            return str(self.row.verdict)
        if self.contestant.barred_as:
            return f"{self.contestant.barred_as} elsewhere"
        reason = "too slow" if self.row.slower_than else "unranked" if self.row.seconds else "not timed"
        return self.rank(By.COST, "#") or reason

    @property
    def fault(self) -> Verdict | None:
        """The one, here or on another game, that keeps it from a rank."""
        return self.row.verdict if self.row.verdict.is_fault else self.contestant.barred_as

    @property
    def behind(self) -> float:
        """Its time over that of the fastest, or 0 if it has no rank by time."""
        best = min((cost(row) for row in self.contest.rows if row.rank), default=0)
        return cost(self.row) / best if best and self.row.rank else 0

    @property
    def setup_note(self) -> str:
        """The set-up time, where a reader who saw only the time would be misled."""
        row = self.row
        seconds, least = row.setup_seconds or 0, max(_NOTABLE_SETUP, cost(row))
        if row.timed_game and row.seconds:
            least = max(_NOTABLE_SETUP_OF_A_SELECTOR, row.seconds.median * row.timed_game.choices)
        return f"+ {duration(seconds, 2)} set-up" if seconds >= least else ""

    @property
    def pace(self) -> str:
        """As in `118 µs a choice + 22 ms set-up`."""
        return f"{time_or_cap(self.row)} a {task_words(self.contest.task).unit} {self.setup_note}".strip()
