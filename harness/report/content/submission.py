"""The rows of a `check`, gathered by file."""

import re
from collections import defaultdict
from dataclasses import dataclass

from harness.report.content.contests import ContestantResults, worst
from harness.report.content.explanation import outcome, shortfall
from harness.report.content.leaderboard import Leaderboard
from harness.results import Results, Row
from harness.terms import Coverage, Task, Verdict

STOPPED = "The run was stopped before all of this code was judged."
_LEAD_IN = re.compile(r"(?<=\.) [A-Z](?:[^.]|\.\w)*:$")
"""A last sentence that introduces the lines after it."""


@dataclass(frozen=True)
class Submission:
    """One file, or one student's files, with all that was judged there; or one built-in strategy."""

    name: str
    contestants: tuple[ContestantResults, ...]
    is_finished: bool = True
    """The run was not stopped before the end of it."""

    @property
    def is_file(self) -> bool:
        return self.contestants[0].mine

    @property
    def verdict(self) -> Verdict:
        verdict = worst([Verdict.UNSUPPORTED, *(contestant.verdict for contestant in self.contestants)])
        return verdict if self.is_finished or verdict.is_fault else Verdict.UNSUPPORTED

    @property
    def tasks(self) -> set[Task]:
        return {contestant.task for contestant in self.contestants if contestant.task}

    @property
    def main_row(self) -> Row:
        verdict = worst(contestant.verdict for contestant in self.contestants)
        return next(contestant.main_row for contestant in self.contestants if contestant.verdict is verdict)

    def verdict_at(self, task: Task) -> Verdict | None:
        verdicts = [contestant.verdict for contestant in self.contestants if contestant.task == task]
        return worst(verdicts) if verdicts else None

    @property
    def note(self) -> str:
        """One line: what was right, or else what went wrong. It names whatever was not judged."""
        if not (self.is_finished or self.verdict.is_fault):
            return STOPPED
        if self.verdict is not Verdict.CORRECT:
            row = self.main_row
            about = f"{self.short_name(row)}: " if len(self.contestants) > 1 and self.short_name(row) else ""
            return about + " ".join(filter(None, [first_line(outcome(row)), row.pattern]))
        parts = []
        for contestant in self.contestants:
            games = [row.game or "" for row in contestant.rows if row.verdict is Verdict.CORRECT]
            state = "not judged" if not games else f"on {games[0]}" if len(games) == 1 else f"on {len(games)} games"
            if games and contestant.task is Task.MOVE_SELECTION and contestant.main_row.coverage is Coverage.SAMPLED:
                state += f" ({shortfall(contestant.main_row) or 'a sample'})"
            if games and contestant.task is Task.WHOLE_GAME and (left_out := contestant.main_row.detail.strip(". ")):
                state += f" ({left_out[0].lower()}{left_out[1:]})"
            parts.append(f"{self.short_name(contestant.main_row)} {state}".strip())
        return ", ".join(parts)

    def short_name(self, row: Row) -> str:
        if row.task is Task.WHOLE_GAME:
            return "whole game"
        return "" if row.strategy in (self.name, row.source) else row.strategy.rpartition(":")[2]


def first_line(message: str) -> str:
    return _LEAD_IN.sub("", message.partition("\n")[0])


def natural_order(name: str) -> str:
    """That of a file manager, where student2 comes before student10."""
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), name.casefold())


def gather(results: Results) -> list[Submission]:
    files: dict[str, list[ContestantResults]] = defaultdict(list)
    leaderboard = Leaderboard(results)
    for contestant in leaderboard.contestants:
        files[contestant.rows[0].source or contestant.name].append(contestant)
    names = sorted(files, key=natural_order)
    tasks = [*leaderboard.tasks, None]
    unfinished = {row.source for row in results.results if results.partial} - {*results.finished}
    return [
        Submission(name, tuple(sorted(files[name], key=lambda each: tasks.index(each.task))), name not in unfinished)
        for name in names
    ]
