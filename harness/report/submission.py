"""The rows of a `check`, gathered by file."""

import re
from collections import defaultdict
from dataclasses import dataclass

from harness.report.explanation import outcome
from harness.report.standings import Entrant, Standings, worst
from harness.results import Results, Row
from harness.terms import Task, Verdict


@dataclass(frozen=True)
class Submission:
    """One file with all that was judged in it, or one built-in strategy."""

    name: str
    entrants: tuple[Entrant, ...]

    @property
    def is_file(self) -> bool:
        return self.entrants[0].mine

    @property
    def verdict(self) -> Verdict:
        return worst(entrant.verdict for entrant in self.entrants)

    @property
    def chief(self) -> Row:
        verdict = self.verdict
        return next(entrant.chief for entrant in self.entrants if entrant.verdict is verdict)

    def verdict_at(self, task: Task) -> Verdict | None:
        verdicts = [entrant.verdict for entrant in self.entrants if entrant.task is task]
        return worst(verdicts) if verdicts else None

    @property
    def note(self) -> str:
        """One line: what was right, or else what went wrong. It owns up to whatever was not judged."""
        if self.verdict is not Verdict.CORRECT:
            row = self.chief
            about = f"{self.short_name(row)}: " if len(self.entrants) > 1 else ""
            return about + " ".join(filter(None, [outcome(row).partition("\n")[0], row.pattern]))
        parts = []
        for entrant in self.entrants:
            games = [row.game or "" for row in entrant.rows if row.verdict is Verdict.CORRECT]
            state = "not judged" if not games else f"on {games[0]}" if len(games) == 1 else f"on {len(games)} games"
            parts.append(f"{self.short_name(entrant.chief)} {state}".strip())
        return ", ".join(parts)

    def short_name(self, row: Row) -> str:
        return "" if row.strategy == self.name else row.strategy.rpartition(":")[2]


def gather(results: Results) -> list[Submission]:
    """In the order of a file manager, where student2 comes before student10."""
    files: dict[str, list[Entrant]] = defaultdict(list)
    for entrant in Standings(results).entrants:
        files[entrant.rows[0].source or entrant.name].append(entrant)
    names = sorted(files, key=lambda name: re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), name.casefold()))
    tasks = [*Task, None]
    return [Submission(name, tuple(sorted(files[name], key=lambda each: tasks.index(each.task)))) for name in names]
