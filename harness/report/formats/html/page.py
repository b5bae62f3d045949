"""The page of a comparison.

To add a section, write a function from `Leaderboard` to a `Section` (or None when the run has nothing for it), give it
a template in templates/, and name it in `_SECTIONS`.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from harness.report.charts import comparison
from harness.report.charts.history import history_charts
from harness.report.content import change_notes, growth
from harness.report.content.conclusions import findings
from harness.report.content.leaderboard import RANKED_TASKS, Contest, Leaderboard, cost
from harness.report.content.matrix import matrices
from harness.report.formats.html.encoding_section import encoding_section
from harness.report.formats.html.section import Section
from harness.report.formats.html.templating import fill
from harness.results import Results
from harness.stats.regression import Changes
from harness.terms import Task


def page_files(results: Results, changes: Changes | None, history: Sequence[Results]) -> dict[str, bytes]:
    leaderboard = Leaderboard(results)
    found = [_changes(changes), _history(leaderboard, history), *(build(leaderboard) for build in _SECTIONS)]
    sections = [section for section in found if section]
    page = fill(
        "comparison.html",
        results=results,
        leaderboard=leaderboard,
        findings=findings(leaderboard),
        changes=changes,
        change_notes=change_notes,
        sections=sections,
    )
    return {"index.html": page.encode()} | {chart.name: chart.png for each in sections for chart in each.charts}


def _changes(changes: Changes | None) -> Section | None:
    if changes is None:
        return None
    return Section("changes", "Changes", fill("changes.html", changes=changes, notes=change_notes.notes(changes)))


def _history(leaderboard: Leaderboard, history: Sequence[Results]) -> Section | None:
    if not history:
        return None
    runs = [*history, leaderboard.results]
    drawn = list(history_charts(leaderboard, runs))
    return Section(
        "history", "History", fill("history.html", runs=[Leaderboard(run) for run in runs], charts=drawn), drawn
    )


@dataclass(frozen=True)
class _Scale:
    """Places times along a log axis, in percent."""

    low: float
    high: float

    @classmethod
    def of(cls, contest: Contest) -> "_Scale":
        ends = [
            end
            for row in contest.rows
            for end in ((row.seconds.low, row.seconds.high) if row.seconds else (cost(row),))
        ]
        logs = [math.log10(end) for end in ends if end] or [0.0]
        low = math.floor(min(logs))
        return cls(low, max(low + 1, math.ceil(max(logs))))

    def at(self, seconds: float) -> str:
        return f"{100 * (math.log10(seconds) - self.low) / (self.high - self.low):.1f}%" if seconds > 0 else "0%"


def _rankings(leaderboard: Leaderboard) -> Section | None:
    showcases = {task: contest for task in RANKED_TASKS if (contest := leaderboard.showcase(task))}
    if not showcases:
        return None
    drawn = [comparison.ranking_chart(leaderboard, contest) for contest in showcases.values()]
    body = fill("rankings.html", leaderboard=leaderboard, showcases=showcases, scale_of=_Scale.of, cost=cost)
    return Section("rankings", "Rankings", body, drawn)


def _growth(leaderboard: Leaderboard) -> Section | None:
    series = [
        (name, drawn, growth.fits(leaderboard, name))
        for name in leaderboard.results.series
        if (drawn := list(comparison.growth_charts(leaderboard, name)))
    ]
    body = fill("growth.html", leaderboard=leaderboard, series=series)
    return Section("growth", "Growth", body, [chart for _, drawn, _ in series for chart in drawn]) if series else None


def _search(leaderboard: Leaderboard) -> Section | None:
    drawn = [*comparison.game_charts(leaderboard), *comparison.open_cells_charts(leaderboard)]
    return Section("search", "Search", fill("search.html", charts=drawn), drawn) if drawn else None


def _matrix(leaderboard: Leaderboard) -> Section | None:
    found = matrices(leaderboard)
    body = fill("matrix.html", leaderboard=leaderboard, matrices=found)
    return Section("matrix", "Search by win check", body) if found else None


def _faults(leaderboard: Leaderboard) -> Section | None:
    contestants = [
        each for each in leaderboard.contestants if each.verdict.is_fault or (each.mine and each.verdict != "correct")
    ]
    return Section("faults", "Faults", fill("faults.html", contestants=contestants)) if contestants else None


def _strategies(leaderboard: Leaderboard) -> Section | None:
    tasks = [
        (task, found) for task in [*Task, None] if (found := [e for e in leaderboard.contestants if e.task is task])
    ]
    return (
        Section("strategies", "Strategies", fill("strategies.html", leaderboard=leaderboard, tasks=tasks))
        if tasks
        else None
    )


def _method(leaderboard: Leaderboard) -> Section:
    results = leaderboard.results
    samples = [len(row.samples) for row in results.results if row.samples]
    return Section("method", "Method", fill("method.html", results=results, samples=samples))


_SECTIONS: tuple[Callable[[Leaderboard], Section | None], ...] = (
    _rankings,
    _growth,
    _search,
    _matrix,
    encoding_section,
    _faults,
    _strategies,
    _method,
)
